import { openDirect } from '../../src/store/direct/open';
import { folder } from './cli';

// The build silences this for the product.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

/** Opens a backend in this process, with nothing of the developer's own environment. */
export async function openBackend(type, settings, env = {}, more = {}) {
  const home = folder();
  const isolated = { HOME: home, AWS_EC2_METADATA_DISABLED: 'true', ...env };
  const backend = await openDirect({ type, settings, env: isolated, root: home, ...more });
  if ('whyNot' in backend) throw new Error(`not direct: ${backend.whyNot}`);
  return backend;
}

/** Takes the lock, writes over what is stored, and unlocks. `meanwhile` runs between the reading and the write. */
export async function overwrite(store, text, meanwhile = () => {}) {
  const locked = await (await store.writer()).lock();
  try {
    await locked.holds(Buffer.of());
    await meanwhile();
    await locked.write(Buffer.from(text));
  } finally {
    await locked.unlock();
  }
}
