// A state that OpenTofu encrypts, on storage that we reach ourselves. OpenTofu only decrypts and encrypts. The lock,
// the precondition and the backup are those of the storage, and all of them deal in the encrypted bytes.
import { contentDigest } from '../../state/content';
import { parseState } from '../../state/parse';
import { DoctorError, describeError } from '../../support/errors';
import { parseJson, valueAt } from '../../support/json';
import { sentences } from '../../support/words';
import { type LockedState, type Store, Unwritten } from '../store';

export interface Cipher {
  decrypt(stored: Buffer): Promise<Buffer>;
  encrypt(clear: Buffer): Promise<Buffer>;
}

/** The key is wrong or missing, or the stored bytes are damaged. The two cannot be told apart. */
export class DoesNotDecrypt extends DoctorError {
  constructor(
    message: string,
    readonly stored: Buffer,
  ) {
    super(message);
  }
}

interface Reading {
  readonly stored: Buffer;
  readonly clear: Buffer;
}

const RISK =
  'OpenTofu encodes it again in order to encrypt it, and drops whatever that version does not understand. ' +
  'The backup is exact, and stays encrypted.';

const hasField = (bytes: Buffer, name: string): boolean =>
  bytes.includes(`"${name}"`) && valueAt(parseJson(bytes.toString()), name) !== undefined;

export function encryptedStore(storage: Store, cipher: Cipher): Store {
  const { source, earlierVersions } = storage;
  const decrypt = async (stored: Buffer): Promise<Buffer> =>
    hasField(stored, 'encrypted_data') ? cipher.decrypt(stored) : stored;
  const digest = (clear: Buffer): string => contentDigest(parseState(clear, source));
  let latest: Reading | undefined;

  async function encrypt(clear: Buffer): Promise<Reading> {
    try {
      const stored = await cipher.encrypt(clear);
      const decrypted = await decrypt(stored);
      if (digest(decrypted) === digest(clear)) return { stored, clear: decrypted };
    } catch (error) {
      throw new Unwritten(`${describeError(error)}\nNothing was written.`);
    }
    throw new Unwritten(`${source} would not decrypt to what was encrypted. Nothing was written.`);
  }

  function throughCipher(locked: LockedState, reading: Reading): LockedState {
    let expected = reading.clear;
    return {
      holds: async (clear) => expected.equals(clear) && locked.holds(reading.stored),
      storedBytes: () => reading.stored,
      async write(clear) {
        [expected, reading] = [clear, await encrypt(clear)];
        await locked.write(reading.stored);
      },
      storedSerial: () => parseState(reading.clear, source).serial,
      unlock: () => locked.unlock(),
    };
  }

  return {
    ...storage,
    decrypt,
    async read() {
      const stored = await storage.read();
      // A restore may replace it even if it does not decrypt.
      latest = stored && { stored, clear: stored };
      if (!stored) return undefined;
      const clear = await decrypt(stored).catch((error) => {
        throw error instanceof DoctorError ? new DoesNotDecrypt(error.message, stored) : error;
      });
      latest = { stored, clear };
      return clear;
    },
    async writer() {
      const writer = await storage.writer();
      // The configuration may encrypt only plans, or the next apply may be the first to encrypt.
      if (latest && hasField(latest.stored, 'version')) return writer;
      return {
        ...writer,
        risk: async () => sentences(RISK, await writer.risk?.()),
        digest,
        async lock() {
          const reading = latest;
          if (!reading) throw new Unwritten(`${source} has no state to replace.`);
          return throughCipher(await writer.lock(), reading);
        },
      };
    },
    earlierVersions:
      earlierVersions &&
      (async () =>
        (await earlierVersions()).map((version) => ({ ...version, read: async () => decrypt(await version.read()) }))),
  };
}
