import { basename } from 'node:path';

export const namesTerragrunt = ({ binary = '' }: { readonly binary?: string }): boolean =>
  basename(binary).startsWith('terragrunt');
