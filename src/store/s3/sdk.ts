export {
  DeleteObjectCommand,
  GetObjectCommand,
  GetObjectTaggingCommand,
  ListObjectsV2Command,
  ListObjectVersionsCommand,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
export { loadSharedConfigFiles } from '@smithy/core/config';
export { buildQueryString } from '@smithy/core/protocols';
