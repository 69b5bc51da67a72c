export { ClientAssertionCredential, ClientSecretCredential } from '@azure/identity';
