// Ids that name one object in the whole of a cloud. Most ids do not: `default` is a network in every project.
import type { Instance } from '../state/model';

type IdReader = (instance: Instance) => string | undefined;

const textAt = (instance: Instance, name: string): string => {
  const value = instance.attribute(name);
  return typeof value === 'string' ? value : '';
};

/** Types whose ARN is their own, although it does not end in their id. */
const OWN_ARN = new Set(['aws_db_instance', 'aws_ecs_task_definition', 'aws_sqs_queue']);

/** Some types, such as a secret's version, store their parent's ARN. An object's own ends in its id. */
const arn: IdReader = (instance) => {
  const text = textAt(instance, 'arn');
  if (!text.startsWith('arn:')) return undefined;
  const id = textAt(instance, 'id');
  return OWN_ARN.has(instance.resource.type) || (id && text.endsWith(id)) ? text : undefined;
};

/** Azure ignores case in a resource id. */
const azureId: IdReader = (instance) => {
  const id = textAt(instance, 'id').toLowerCase();
  return /^\/subscriptions\/[\da-f-]{36}\//.test(id) ? id : undefined;
};

/** google and google-beta link to one object through different versions of the API. */
const selfLink: IdReader = (instance) => {
  const link = textAt(instance, 'self_link');
  const isOwn = /^https:\/\/[\w.]+\.googleapis\.com\//.test(link) && link.endsWith(`/${textAt(instance, 'name')}`);
  return isOwn ? link.replace(/\/(v\d\w*|beta)\//, '/') : undefined;
};

const READERS = new Map([
  ['hashicorp/aws', arn],
  ['hashicorp/azurerm', azureId],
  ['hashicorp/google', selfLink],
  ['hashicorp/google-beta', selfLink],
]);

/** Types that manage the same objects as another type does. */
const SAME_KIND = new Map([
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

/**
 * A key that two instances share only if they manage the same cloud object, or undefined if none is known.
 * It holds a stored value, so it must never be printed.
 */
export function cloudIdOf(instance: Instance): string | undefined {
  const { mode, type, provider } = instance.resource;
  const id = provider && mode === 'managed' && !instance.deposed ? READERS.get(provider.source)?.(instance) : undefined;
  // The type is part of the key, because an association or a setting often has the id of its parent.
  return id && `${SAME_KIND.get(type) ?? type} ${id}`;
}
