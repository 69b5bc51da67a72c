// Plausible instances of every type of a release, as that release would store them.
import type { ResourceSchema } from '../../src/provider/schema';
import type { Session } from '../../src/replay/session';
import type { CtyType } from '../../src/state/cty';
import { sha256 } from '../../src/support/hash';
import type { JsonObject } from '../../src/support/json';
import { type Ids, withIds } from './ids';
import { buildObject, SHAPES, type Shape } from './shapes';

export interface Sample {
  readonly type: string;
  readonly shape: Shape;
  readonly version: number;
  readonly attributes: JsonObject;
  readonly storedAs: CtyType;
}

/** Most types do not change from one release to the next, so releases share their samples. */
export class Sampler {
  private readonly known = new Map<string, Sample[]>();

  async samplesOf(release: Session, ids: Ids): Promise<Sample[]> {
    const samples: Sample[] = [];
    for (const type of release.provider.types.sort()) {
      const { version, members, type: storedAs } = release.provider.schemaOf(type) as ResourceSchema;
      const built = new Map(
        SHAPES.map(
          (shape) => [JSON.stringify(withIds(buildObject(members, shape, type), type, ids)), shape] as const,
        ).reverse(),
      );
      const key = sha256(JSON.stringify([type, version, [...built]]));
      const stored = this.known.get(key) ?? (await asStored(release, { type, version, storedAs }, built));
      this.known.set(key, stored);
      samples.push(...stored);
    }
    return samples;
  }
}

/** Leaves out what the release itself cannot read. */
async function asStored(
  release: Session,
  common: Omit<Sample, 'shape' | 'attributes'>,
  built: ReadonlyMap<string, Shape>,
): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (const [json, shape] of built) {
    const upgraded = await release.upgrade({ ...common, stored: { json: Buffer.from(json) } });
    if (upgraded) samples.unshift({ ...common, shape, attributes: JSON.parse(String(upgraded.stored.json)) });
  }
  return samples;
}
