// No build of google-beta was sampled. Its source removes the same types at the same tags, except where `provider` is
// set.
import { fileIn, type Guide } from './guide';

const file = fileIn('hashicorp/terraform-provider-google');
const guide = (major: number): string => file('v7.45.0', `website/docs/guides/version_${major}_upgrade.html.markdown`);

export const google: Guide = {
  removals: [
    { release: '3.0.0', link: guide(3) },
    { release: '4.0.0', provider: 'hashicorp/google', link: guide(4) },
    {
      release: '4.13.0',
      provider: 'hashicorp/google',
      types:
        'compute_backend_service_iam_binding compute_backend_service_iam_member compute_backend_service_iam_policy',
      link: file('v4.13.0', 'google/provider.go'),
    },
    { release: '5.0.0', link: guide(5) },
    { release: '5.0.0', provider: 'hashicorp/google-beta', types: 'firebase_project_location', link: guide(5) },
    { release: '6.0.0', link: guide(6) },
    { release: '7.0.0', link: guide(7) },
    {
      release: '8.0.0',
      types: `beyondcorp_app_connection beyondcorp_app_connector beyondcorp_app_gateway iap_brand iap_client
        ml_engine_model notebooks_environment notebooks_instance notebooks_instance_iam_binding
        notebooks_instance_iam_member notebooks_instance_iam_policy notebooks_runtime notebooks_runtime_iam_binding
        notebooks_runtime_iam_member notebooks_runtime_iam_policy vertex_ai_schedule`,
      link: file('7157e6868a2763115a1b82110411a9fbe88c6763', 'website/docs/guides/version_8_upgrade.html.markdown'),
    },
  ],
  successors: {
    datastore_index: 'firestore_index',
    // As the type's deprecation message says. The guide misnames it.
    identity_platform_project_default_config: 'identity_platform_config',
  },
  remarks: {
    beyondcorp_application: 'Its replacement is a new object, a google_beyondcorp_security_gateway_application.',
    notebooks_instance: 'The upgrade guide says to migrate to a google_workbench_instance.',
    notebooks_runtime: 'The upgrade guide says to migrate to a google_workbench_instance.',
    project_services: 'Then import each service as a google_project_service.',
    tpu_node: 'Its replacement is a new object, a google_tpu_v2_vm.',
    vertex_ai_schedule: 'The upgrade guide says to use a google_colab_schedule instead.',
  },
};
