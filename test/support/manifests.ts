// Manifests for the rules about kubernetes_manifest. The real test plans them; the unit test only judges them.
const object = (properties) => ({ type: 'object', properties });
const freeForm = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const intOrString = { 'x-kubernetes-int-or-string': true, anyOf: [{ type: 'integer' }, { type: 'string' }] };
const strings = { type: 'array', items: { type: 'string' } };

const spec = object({
  filters: { type: 'array', items: object({ name: { type: 'string' }, settings: freeForm }) },
  outputs: { type: 'object', additionalProperties: freeForm },
  limits: { type: 'object', additionalProperties: intOrString },
  teams: { type: 'object', additionalProperties: strings },
  roles: { type: 'object', additionalProperties: { ...strings, nullable: true, description: 'flags' } },
  bareRoles: { type: 'object', additionalProperties: { ...strings, nullable: true } },
});

export const DEFINITION = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'relays.example.test' },
  spec: {
    group: 'example.test',
    scope: 'Namespaced',
    names: { kind: 'Relay', plural: 'relays' },
    versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: object({ spec }) } }],
  },
};

export const manifest = (apiVersion, kind, spec) => ({
  apiVersion,
  kind,
  metadata: { name: 'app', namespace: 'default' },
  spec,
});

export const relay = (spec) => manifest('example.test/v1', 'Relay', spec);

export const service = (...targets) =>
  manifest('v1', 'Service', {
    ports: targets.map((targetPort, at) => ({ name: `p${at}`, port: 80 + at, protocol: 'TCP', targetPort })),
  });

export function deployment(...extras) {
  const containers = extras.map((extra, at) => ({ name: `c${at}`, image: 'app', ...extra }));
  const labels = { app: 'app' };
  const template = { metadata: { labels }, spec: { containers } };
  return manifest('apps/v1', 'Deployment', { selector: { matchLabels: labels }, template });
}

export const probe = (port) => ({ livenessProbe: { httpGet: { port } } });

const policy = (...ingress) =>
  manifest('networking.k8s.io/v1', 'NetworkPolicy', { podSelector: { matchLabels: { app: 'app' } }, ingress });

/** What kubernetes 2.7.1 panics on and 2.8.0 plans, with the rule that says so. */
export const CURED = [
  ['a probe in one container', 'mixed-port-types', deployment(probe(80), {})],
  ['a numbered and a named target port', 'mixed-port-types', service(8080, 'web')],
  ['a policy rule without ports', 'mixed-port-types', policy({ ports: [{ port: 80 }] }, { ports: [] })],
  ['a number and a string in a custom map', 'mixed-port-types', relay({ limits: { cpu: 1, memory: '1Gi' } })],
  [
    'free-form settings in one filter',
    'mixed-free-form-list',
    relay({ filters: [{ settings: { a: 1 } }, { name: 'b' }] }),
  ],
];

export const NEVER_CURED = relay({ outputs: { disk: { path: '/var/log' }, feed: { port: 514 } } });

export const HARMLESS = [
  ['named probe ports beside other differences', deployment(probe('a'), { ...probe('b'), args: ['-v'] })],
  ['an exec probe in one container', deployment({ livenessProbe: { exec: { command: ['true'] } } }, {})],
  ['more ports in one policy rule', policy({ ports: [{ port: 80 }] }, { ports: [{ port: 80 }, { port: 81 }] })],
  ['free-form members of one shape', relay({ outputs: { a: { x: 1 }, b: { x: 2 } } })],
  ['uneven lists', relay({ teams: { a: ['x'], b: ['x', 'y'] }, roles: { a: ['x'], b: ['x', 'y'] } })],
];

/** A .tf.json file with a kubernetes_manifest of each name. */
export const configurationOf = (manifests) =>
  JSON.stringify({
    resource: {
      kubernetes_manifest: Object.fromEntries(
        Object.entries(manifests).map(([name, manifest]) => [name, { manifest }]),
      ),
    },
  });
