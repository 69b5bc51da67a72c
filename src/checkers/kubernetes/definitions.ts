// Custom resource definitions, and the shapes that the provider makes of them.
import { type ConfigObject, type ConfigValue, configAt, isConfigObject } from '../../evidence/configuration/model';
import { OPEN, type Shape } from './shapes';

export const DEFINITION = 'CustomResourceDefinition';

/** Schemas by `apiVersion/Kind`. */
export type Definitions = Map<string, ConfigValue>;

/** Why a field has no type: it takes a number or a name, anything at all, or null. */
export type Opening = 'int-or-string' | 'free-form' | 'nullable';

const freeForm = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const containers = { type: 'array', nullable: true, items: freeForm };
const roleFlags = { type: 'array', nullable: true, description: 'flags' };

/**
 * The relevant part of the definition in Zalando's postgres-operator 1.6. Its chart installs it, so no root holds it.
 */
const POSTGRESQL: ConfigValue = {
  properties: {
    spec: {
      properties: {
        users: { additionalProperties: roleFlags },
        additionalVolumes: { items: { properties: { volumeSource: freeForm } } },
        initContainers: containers,
        sidecars: containers,
      },
    },
  },
};

export const wellKnownDefinitions = (): Definitions => new Map([['acid.zalan.do/v1/postgresql', POSTGRESQL]]);

export function addDefinition(definitions: Definitions, manifest: ConfigValue | undefined): void {
  if (configAt(manifest, 'kind') !== DEFINITION || configAt(manifest, 'apiVersion') !== 'apiextensions.k8s.io/v1')
    return;
  const group = configAt(manifest, 'spec', 'group');
  const kind = configAt(manifest, 'spec', 'names', 'kind');
  const versions = configAt(manifest, 'spec', 'versions');
  if (typeof group !== 'string' || typeof kind !== 'string' || !Array.isArray(versions)) return;
  for (const version of versions) {
    const name = configAt(version, 'name');
    if (typeof name === 'string')
      definitions.set(`${group}/${name}/${kind}`, configAt(version, 'schema', 'openAPIV3Schema') ?? null);
  }
}

/**
 * Undefined if no field of the schema is open in this way. `isPublished` is for the releases that read the API server's
 * OpenAPI v2 document, in which a nullable or free-form field has lost its type and all that was inside it.
 */
export function shapeOf(schema: ConfigValue | undefined, opening: Opening, isPublished: boolean): Shape | undefined {
  if (!isConfigObject(schema)) return undefined;
  const inner = (part: ConfigValue | undefined): Shape | undefined => shapeOf(part, opening, isPublished);
  const own = openingOf(schema, isPublished);
  if (own) return own === opening && own !== 'nullable' ? OPEN : undefined;

  const { properties, items, additionalProperties: values } = schema;
  if (isConfigObject(properties)) {
    const fields = Object.entries(properties).flatMap(([name, field]) => {
      const shape = inner(field);
      return shape ? [[name, shape] as const] : [];
    });
    return fields.length > 0 ? { kind: 'object', fields: Object.fromEntries(fields) } : undefined;
  }
  if (opening === 'nullable' && isDescribedNullableList(values)) return { kind: 'map', of: OPEN };
  const of = inner(items ?? values);
  return of && { kind: items ? 'list' : 'map', of };
}

function openingOf(schema: ConfigObject, isPublished: boolean): Opening | undefined {
  if (isPublished && schema.nullable === true) return 'nullable';
  if (schema['x-kubernetes-int-or-string'] === true) return 'int-or-string';
  const hasStructure = (schema.properties ?? schema.items ?? schema.additionalProperties ?? null) !== null;
  return schema['x-kubernetes-preserve-unknown-fields'] === true && (isPublished || !hasStructure)
    ? 'free-form'
    : undefined;
}

/** Without a description nothing is left of the values' schema, and the whole map is free-form, which is harmless. */
const isDescribedNullableList = (schema: ConfigValue | undefined): boolean =>
  isConfigObject(schema) && schema.type === 'array' && schema.nullable === true && Boolean(schema.description);
