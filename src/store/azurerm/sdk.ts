export { ContainerClient, StorageSharedKeyCredential } from '@azure/storage-blob';
