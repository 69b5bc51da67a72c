import type { Environment } from '../../support/environment';

/** Terragrunt's variables without their `TG_`, each with the older names that still work after `TERRAGRUNT_`. */
const OLDER_NAMES = {
  AUTH_PROVIDER_CMD: ['AUTH_PROVIDER_CMD'],
  DOWNLOAD_DIR: ['DOWNLOAD', 'DOWNLOAD_DIR'],
  IAM_ASSUME_ROLE: ['IAM_ROLE'],
  IAM_ASSUME_ROLE_SESSION_NAME: ['IAM_ASSUME_ROLE_SESSION_NAME'],
  IAM_ASSUME_ROLE_WEB_IDENTITY_TOKEN: ['IAM_WEB_IDENTITY_TOKEN', 'IAM_ASSUME_ROLE_WEB_IDENTITY_TOKEN'],
  TF_PATH: ['TFPATH'],
};

export const variableOf = (env: Environment, name: keyof typeof OLDER_NAMES): string | undefined =>
  [env[`TG_${name}`], ...OLDER_NAMES[name].map((older) => env[`TERRAGRUNT_${older}`])].find(Boolean);
