// Ids that name one object in the whole of a cloud. Most ids do not: `default` is a network in every project.
import type { Instance } from '../state/model';

interface IdKind {
  read(instance: Instance): string | undefined;
  /** Some types, such as a secret's version, store the id of their parent. */
  isOwn(instance: Instance, id: string): boolean;
}

const textAt = (instance: Instance, name: string): string => {
  const value = instance.attribute(name);
  return typeof value === 'string' ? value : '';
};

/** Types whose ARN is their own, although it does not end in their id. */
const OWN_ARN = new Set(['aws_db_instance', 'aws_ecs_task_definition', 'aws_sqs_queue']);

const arn: IdKind = {
  read(instance) {
    const text = textAt(instance, 'arn');
    return text.startsWith('arn:') ? text : undefined;
  },
  isOwn(instance, text) {
    const id = textAt(instance, 'id');
    return OWN_ARN.has(instance.resource.type) || (id !== '' && text.endsWith(id));
  },
};

const azureId: IdKind = {
  read(instance) {
    // Azure ignores case in a resource id.
    const id = textAt(instance, 'id').toLowerCase();
    return /^\/subscriptions\/[\da-f-]{36}\//.test(id) ? id : undefined;
  },
  isOwn: () => true,
};

const selfLink: IdKind = {
  read(instance) {
    const link = textAt(instance, 'self_link');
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

const kindOf = ({ resource: { mode, provider }, deposed }: Instance): IdKind | undefined =>
  provider && mode === 'managed' && !deposed ? KINDS.get(provider.source) : undefined;

/** A quick first test. Two instances can have the same cloud id only if they have the same stored id. */
export const storedIdOf = (instance: Instance): string | undefined => kindOf(instance)?.read(instance);

/**
 * A key that two instances share only if they manage the same cloud object, or undefined if none is known.
 * It holds a stored value, so it must never be printed.
 */
export function cloudIdOf(instance: Instance): string | undefined {
  const { type } = instance.resource;
  const id = storedIdOf(instance);
  // The type is part of the key, because an association or a setting often has the id of its parent.
  return id && kindOf(instance)?.isOwn(instance, id) ? `${SAME_TYPE.get(type) ?? type} ${id}` : undefined;
}
