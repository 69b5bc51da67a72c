import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import type {
  BlobClient,
  BlobDownloadResponseParsed,
  BlobItem,
  BlockBlobUploadOptions,
  ContainerClient,
  CpkInfo,
} from '@azure/storage-blob';
import { DoctorError } from '../../support/errors';
import type { Lock, Reading, RemoteState } from '../direct/backend';
import { PreconditionFailed } from '../direct/errors';
import { type StoredVersion, Unwritten } from '../store';
import { azureCodeOf, failure, statusOf } from './failures';
import { BlobLock } from './lease';

export interface BlobOptions {
  readonly takesSnapshot: boolean;
  readonly customerProvidedKey?: CpkInfo;
  readonly encryptionScope?: string;
}

interface BlobReading extends Reading {
  readonly properties: BlobDownloadResponseParsed;
}

export function blobState(
  container: ContainerClient,
  name: string,
  options: BlobOptions,
): Omit<RemoteState<BlobReading>, 'identity'> {
  const { customerProvidedKey } = options;
  const blob = container.getBlockBlobClient(name);
  const lock = new BlobLock(blob, customerProvidedKey);

  async function download(version: BlobClient): Promise<BlobReading | undefined> {
    try {
      const properties = await version.download(0, undefined, { customerProvidedKey });
      return { properties, bytes: await buffer(properties.readableStreamBody as NodeJS.ReadableStream) };
    } catch (error) {
      if (azureCodeOf(error) === 'BlobNotFound') return undefined;
      throw failure('read the blob', error);
    }
  }

  /** An upload replaces the blob's metadata and properties, so they are sent again. */
  async function keptFrom({ properties }: BlobReading): Promise<BlockBlobUploadOptions> {
    const [{ accessTier, accessTierInferred }, tagged] = await Promise.all([
      blob.getProperties({ customerProvidedKey }),
      properties.tagCount ? blob.getTags() : undefined,
    ]);
    return {
      customerProvidedKey,
      encryptionScope: options.encryptionScope ?? properties.encryptionScope,
      metadata: properties.metadata,
      tags: tagged?.tags,
      tier: accessTierInferred ? undefined : accessTier,
      blobHTTPHeaders: {
        blobContentType: properties.contentType,
        blobCacheControl: properties.cacheControl,
        blobContentDisposition: properties.contentDisposition,
        blobContentLanguage: properties.contentLanguage,
      },
    };
  }

  async function write(bytes: Buffer, replaced: BlobReading, held: Lock | undefined): Promise<void> {
    const { etag, encryptionScope } = replaced.properties;
    const conditions = { leaseId: held?.id, ifMatch: etag };
    const kept = await keptFrom(replaced).catch((error) => {
      throw failure("read the blob's tags and tier in order to keep them", error, Unwritten);
    });
    try {
      if (options.takesSnapshot) await blob.createSnapshot({ conditions, customerProvidedKey, encryptionScope });
      const blobHTTPHeaders = { ...kept.blobHTTPHeaders, blobContentMD5: createHash('md5').update(bytes).digest() };
      await blob.upload(bytes, bytes.length, { ...kept, blobHTTPHeaders, conditions });
    } catch (error) {
      if (azureCodeOf(error) === 'ConditionNotMet') throw new PreconditionFailed();
      throw failure('write the blob', error, (statusOf(error) ?? 500) < 500 ? Unwritten : DoctorError);
    }
  }

  async function earlierVersions(): Promise<StoredVersion[]> {
    const items: BlobItem[] = [];
    try {
      for await (const item of container.listBlobsFlat({
        prefix: name,
        includeVersions: true,
        includeSnapshots: true,
      })) {
        if (item.name === name) items.push(item);
      }
    } catch (error) {
      throw failure("list the blob's versions", error);
    }
    return distinctEarlier(items).map(({ snapshot, versionId = '', properties }) => ({
      id: snapshot || versionId,
      time: properties.lastModified.toISOString(),
      async read() {
        const reading = await download(snapshot ? blob.withSnapshot(snapshot) : blob.withVersion(versionId));
        if (!reading) throw new DoctorError('that version of the blob no longer exists');
        return reading.bytes;
      },
    }));
  }

  return {
    hasPrecondition: true,
    read: () => download(blob),
    lock: (info) => lock.take({ ...info, Path: `${container.containerName}/${name}` }),
    heldLock: () => lock.holder(),
    write,
    earlierVersions,
  };
}

/** Newest first. Each lock and unlock makes a version, so one that holds the same bytes as the next is left out. */
export function distinctEarlier(items: readonly BlobItem[]): BlobItem[] {
  const isCurrent = (item: BlobItem): boolean => !item.snapshot && (item.isCurrentVersion || !item.versionId);
  // Both kinds of id are times, written so that they sort.
  const idOf = (item: BlobItem): string => item.snapshot || item.versionId || '';
  const digestOf = (item: BlobItem | undefined): string =>
    Buffer.from(item?.properties.contentMD5 ?? []).toString('hex');
  const earlier = items.filter((item) => !isCurrent(item)).sort((a, b) => (idOf(a) < idOf(b) ? 1 : -1));
  return earlier.filter((item, index) => {
    const next = earlier[index - 1] ?? items.find(isCurrent);
    return item.properties.contentLength !== 0 && (!digestOf(item) || digestOf(item) !== digestOf(next));
  });
}
