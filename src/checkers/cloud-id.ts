// Ids that name one object in the whole of a cloud. Most ids do not: `default` is a network in every project.
import type { Span } from '../state/json-scanner';
import { parseSpan } from '../state/json-spans';
import type { Instance, ResourceKind } from '../state/model';

interface IdKind {
  readonly attribute: string;
  /** If only the end is the same in every spelling of one id: how many bytes of it. */
  readonly stableEnd?: number;
  read(stored: string): string | undefined;
  /** Some types, such as a secret's version, store the id of their parent. */
  isOwn(instance: Instance, id: string): boolean;
}

/** Stops at the first match. Terraform writes each key once, and looking for a second would double the time. */
const spanOf = (instance: Instance, name: string): Span | undefined => instance.spanOfAttribute(name, 'first');

const textAt = (instance: Instance, name: string): string => {
  const span = spanOf(instance, name);
  const value = span && parseSpan(instance.bytes, span);
  return typeof value === 'string' ? value : '';
};

/** Types whose ARN is their own, although it does not end in their id. */
const OWN_ARN = new Set(['aws_db_instance', 'aws_ecs_task_definition', 'aws_sqs_queue']);

const arn: IdKind = {
  attribute: 'arn',
  read: (text) => (text.startsWith('arn:') ? text : undefined),
  isOwn(instance, text) {
    const id = textAt(instance, 'id');
    return OWN_ARN.has(instance.resource.type) || (id !== '' && text.endsWith(id));
  },
};

const azureId: IdKind = {
  attribute: 'id',
  read(text) {
    // Azure ignores case in a resource id.
    const id = text.toLowerCase();
    return /^\/subscriptions\/[\da-f-]{36}\//.test(id) ? id : undefined;
  },
  isOwn: () => true,
};

const selfLink: IdKind = {
  attribute: 'self_link',
  stableEnd: 24,
  read(link) {
    // google and google-beta link to one object through different versions of the API.
    return /^https:\/\/[\w.]+\.googleapis\.com\//.test(link) ? link.replace(/\/(v\d\w*|beta)\//, '/') : undefined;
  },
  isOwn: (instance, link) => link.endsWith(`/${textAt(instance, 'name')}`),
};

const KINDS = new Map([
  ['hashicorp/aws', arn],
  ['hashicorp/azurerm', azureId],
  ['hashicorp/google', selfLink],
  ['hashicorp/google-beta', selfLink],
]);

/** Types that manage the same objects as another type does. */
const SAME_TYPE = new Map([
  ['aws_alb', 'aws_lb'],
  ['aws_alb_listener', 'aws_lb_listener'],
  ['aws_alb_listener_rule', 'aws_lb_listener_rule'],
  ['aws_alb_target_group', 'aws_lb_target_group'],
  ['aws_default_security_group', 'aws_security_group'],
  ['aws_default_subnet', 'aws_subnet'],
  ['aws_default_vpc', 'aws_vpc'],
  ['azurerm_linux_virtual_machine', 'azurerm_virtual_machine'],
  ['azurerm_windows_virtual_machine', 'azurerm_virtual_machine'],
]);

const LOWER_CASE = 0x20202020;

const idKindOf = ({ mode, provider }: ResourceKind): IdKind | undefined =>
  provider && mode === 'managed' ? KINDS.get(provider.source) : undefined;

const kindOf = ({ resource, deposed }: Instance): IdKind | undefined => (deposed ? undefined : idKindOf(resource.kind));

export const mayHaveCloudId = (kind: ResourceKind): boolean => idKindOf(kind) !== undefined;

/** A quick first test, which makes no strings. Two instances with the same cloud id have the same hash. */
export function hashOfStoredId(instance: Instance): number | undefined {
  const kind = kindOf(instance);
  const span = kind && spanOf(instance, kind.attribute);
  if (!span || span.end - span.start <= 'null'.length) return undefined;
  const { view } = instance.resource.json;
  const start = Math.max(span.start, span.end - (kind.stableEnd ?? span.end));
  let hash = 0;
  for (let at = span.end - 4; at >= start; at -= 4)
    hash = Math.imul(hash ^ (hash >>> 15) ^ (view.getInt32(at, true) | LOWER_CASE), 0x9e3779b1);
  return hash;
}

/**
 * A key that two instances share only if they manage the same cloud object, or undefined if none is known.
 * It holds a stored value, so it must never be printed.
 */
export function cloudIdOf(instance: Instance): string | undefined {
  const { type } = instance.resource;
  const kind = kindOf(instance);
  const id = kind?.read(textAt(instance, kind.attribute));
  // The type is part of the key, because an association or a setting often has the id of its parent.
  return id && kind?.isOwn(instance, id) ? `${SAME_TYPE.get(type) ?? type} ${id}` : undefined;
}
