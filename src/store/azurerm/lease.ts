// Terraform's lock on a blob: a lease without an end, and the lock's JSON in the blob's metadata.
import type { BlobGetPropertiesResponse, BlockBlobClient, CpkInfo } from '@azure/storage-blob';
import { describeError } from '../../support/errors';
import { parseJson, stringAt } from '../../support/json';
import type { Lock } from '../direct/backend';
import { LockMayRemain, PreconditionFailed } from '../direct/errors';
import { type LockInfo, parseLockInfo } from '../direct/lock-info';
import type { LockHolder } from '../lock-holder';
import { LockHeld, Unwritten } from '../store';
import { azureCodeOf, failure, statusOf } from './failures';

export const LOCK_METADATA = 'terraformlockid';
const FOREVER = -1;

const lockTextIn = ({ metadata }: BlobGetPropertiesResponse): string =>
  Buffer.from(metadata?.[LOCK_METADATA] ?? '', 'base64').toString();

const holderIn = (properties: BlobGetPropertiesResponse): LockHolder | undefined =>
  properties.leaseStatus === 'locked' ? parseLockInfo(lockTextIn(properties)) : undefined;

export class BlobLock {
  constructor(
    private readonly blob: BlockBlobClient,
    private readonly customerProvidedKey: CpkInfo | undefined,
  ) {}

  async holder(): Promise<LockHolder | undefined> {
    const properties = await this.properties();
    return properties && holderIn(properties);
  }

  /**
   * The metadata is written before the lease is taken, and removed after it is released. Terraform does the reverse,
   * but `force-unlock` cannot clear a lease without its metadata, while metadata without a lease stops nobody.
   */
  async take(info: LockInfo): Promise<Lock> {
    const properties = await this.properties();
    if (!properties) throw new PreconditionFailed();
    const holder = holderIn(properties);
    if (holder) throw new LockHeld(holder);
    const lock = { id: info.ID, release: () => this.release(info.ID) };
    try {
      const ifMatch = await this.setLockText(properties, JSON.stringify(info));
      await this.blob.getBlobLeaseClient(info.ID).acquireLease(FOREVER, { conditions: { ifMatch } });
      return lock;
    } catch (error) {
      if (statusOf(error) === 412 || azureCodeOf(error).startsWith('Lease')) {
        throw new LockHeld((await this.holder()) ?? {});
      }
      const refusal = failure('lock the blob', error, Unwritten);
      if ((statusOf(error) ?? 500) < 500) throw refusal;
      // The lease may have been granted although its answer was lost.
      throw await lock.release().then(
        () => refusal,
        () => new LockMayRemain(describeError(refusal), info.ID),
      );
    }
  }

  private async release(id: string): Promise<void> {
    try {
      await this.blob.getBlobLeaseClient(id).releaseLease();
    } catch (error) {
      const isNoLongerOurs = /^Lease(NotPresent|IdMismatch)/.test(azureCodeOf(error));
      if (!isNoLongerOurs) throw failure('release the lease', error);
    }
    // The state is unlocked now. This fails if the next run has the lease already, and that run replaces the metadata.
    await this.removeLockText(id).catch(() => {});
  }

  private async removeLockText(id: string): Promise<void> {
    const properties = await this.properties();
    if (properties && stringAt(parseJson(lockTextIn(properties)), 'ID') === id) await this.setLockText(properties, '');
  }

  /** Gives the blob's new ETag. */
  private async setLockText(properties: BlobGetPropertiesResponse, text: string): Promise<string | undefined> {
    const { [LOCK_METADATA]: _, ...metadata } = properties.metadata ?? {};
    if (text) metadata[LOCK_METADATA] = Buffer.from(text).toString('base64');
    const { etag } = await this.blob.setMetadata(metadata, {
      conditions: { ifMatch: properties.etag },
      customerProvidedKey: this.customerProvidedKey,
      encryptionScope: properties.encryptionScope,
    });
    return etag;
  }

  private async properties(): Promise<BlobGetPropertiesResponse | undefined> {
    try {
      return await this.blob.getProperties({ customerProvidedKey: this.customerProvidedKey });
    } catch (error) {
      if (azureCodeOf(error) === 'BlobNotFound') return undefined;
      throw failure('read the lock', error);
    }
  }
}
