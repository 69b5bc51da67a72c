export { fromHttp, fromLoginCredentials, fromSSO } from '@aws-sdk/credential-providers';
