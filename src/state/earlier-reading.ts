// Reuses the parsed resources whose bytes did not change. A repair changes few of them.
import type { JsonScanner } from './json-scanner';
import type { Kinds } from './kinds';
import { Instance, Resource, type State } from './model';

export class EarlierReading {
  private next = 0;

  constructor(readonly state: State) {}

  /** If the bytes under the cursor are those of the next earlier resource, returns it and moves the cursor past it. */
  reuse(json: JsonScanner, kinds: Kinds): Resource | undefined {
    const old = this.state.resources[this.next];
    const shift = json.at - (old?.start ?? 0);
    if (!old || !this.isUnchanged(old, json.bytes, shift)) return undefined;
    this.next++;
    json.moveTo(old.end + shift);
    const resource = moved(old, json, shift);
    resource.kind = kinds.add(old.mode, old.type, old.providerText, old.each, resource.instances);
    return resource;
  }

  private isUnchanged({ start, end }: Resource, bytes: Buffer, shift: number): boolean {
    return end + shift <= bytes.length && this.state.bytes.compare(bytes, start + shift, end + shift, start, end) === 0;
  }

  /** Finds the position in the earlier state again, after a resource that had to be parsed. */
  passOver({ module, mode, type, name }: Resource): void {
    const { resources } = this.state;
    while (this.next < resources.length) {
      const old = resources[this.next++] as Resource;
      if (old.name === name && old.type === type && old.module === module && old.mode === mode) return;
    }
  }
}

function moved(old: Resource, json: JsonScanner, shift: number): Resource {
  const resource = new Resource(json, old.start + shift);
  resource.end = old.end + shift;
  resource.module = old.module;
  resource.name = old.name;
  resource.instances = old.instances.map((was) => {
    const instance = new Instance(resource, was.start + shift);
    instance.end = was.end + shift;
    instance.key = was.key;
    instance.schemaVersion = was.schemaVersion;
    if (was.attributesStart >= 0) {
      instance.attributesStart = was.attributesStart + shift;
      instance.attributesEnd = was.attributesEnd + shift;
    }
    instance.hasAttributes = was.hasAttributes;
    instance.hasIdentity = was.hasIdentity;
    instance.dependencies = was.dependencies;
    instance.sensitiveSteps = was.sensitiveSteps;
    instance.extras = was.extras;
    instance.lastDerive = was.lastDerive;
    instance.lastDerived = was.lastDerived;
    return instance;
  });
  return resource;
}
