// Roots whose state names a provider block. The real test plans them; the unit test only judges them.
const RANDOM = 'provider["registry.terraform.io/hashicorp/random"]';
const PET = 'resource "random_pet" "name" {}\n';
const CALL = 'module "app" { source = "./app" }\n';

function state(provider, module, mode = 'managed') {
  const attributes = { id: 'calm-otter', keepers: null, length: 2, prefix: null, separator: '-' };
  const resource = { module, mode, type: 'random_pet', name: 'name', provider, instances: [{ attributes }] };
  return JSON.stringify({
    version: 4,
    terraform_version: '1.5.7',
    serial: 1,
    lineage: 'made-up',
    resources: [resource],
  });
}
const aliased = { 'terraform.tfstate': state(`${RANDOM}.west`) };
const inModule = { 'terraform.tfstate': state(`module.app.${RANDOM}`, 'module.app') };
const moved = 'moved {\n  from = random_pet.name\n  to = random_pet.new\n}\nresource "random_pet" "new" {}\n';

/** A name, whether the plan is refused, and the files. */
export const REMOVED_PROVIDERS = [
  ['an alias removed with its resource', true, { ...aliased, 'main.tf': '# provider "random" { alias = "west" }' }],
  ['a module removed with its provider block', true, { ...inModule, 'main.tf': '' }],
  ['an alias that is still there', false, { ...aliased, 'main.tf': 'provider "random" { alias = "west" }' }],
  ['a resource that now uses the default', false, { ...aliased, 'main.tf': PET }],
  ['a resource that has moved', false, { ...aliased, 'main.tf': moved }],
  ['a module that now inherits', false, { ...inModule, 'main.tf': CALL, 'app/main.tf': PET }],
];
