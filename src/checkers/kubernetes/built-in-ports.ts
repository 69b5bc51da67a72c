// The int-or-string fields that Kubernetes' own kinds have inside lists.
import { OPEN, type Shape } from './shapes';

const object = (fields: Record<string, Shape>): Shape => ({ kind: 'object', fields });
const list = (fields: Record<string, Shape>): Shape => ({ kind: 'list', of: object(fields) });
const spec = (fields: Record<string, Shape>): Shape => object({ spec: object(fields) });

const handler = object({ httpGet: object({ port: OPEN }), tcpSocket: object({ port: OPEN }) });
const containers = list({
  livenessProbe: handler,
  readinessProbe: handler,
  startupProbe: handler,
  lifecycle: object({ postStart: handler, preStop: handler }),
});
const pod = spec({ containers, initContainers: containers });
const workload = spec({ template: pod });
const policyRules = list({ ports: list({ port: OPEN }) });
const oldIngress = spec({ rules: list({ http: object({ paths: list({ backend: object({ servicePort: OPEN }) }) }) }) });

/** Keyed by `group/Kind`. */
export const BUILT_IN_PORTS: ReadonlyMap<string, Shape> = new Map([
  ['/Pod', pod],
  ['/PodTemplate', object({ template: pod })],
  ['/ReplicationController', workload],
  ['/Service', spec({ ports: list({ targetPort: OPEN }) })],
  ['apps/DaemonSet', workload],
  ['apps/Deployment', workload],
  ['apps/ReplicaSet', workload],
  ['apps/StatefulSet', workload],
  ['batch/CronJob', spec({ jobTemplate: workload })],
  ['batch/Job', workload],
  ['extensions/Ingress', oldIngress],
  ['networking.k8s.io/Ingress', oldIngress],
  ['networking.k8s.io/NetworkPolicy', spec({ ingress: policyRules, egress: policyRules })],
]);
