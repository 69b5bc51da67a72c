import { azureSignIn } from './azure-sign-in';
import type { MadeUp } from './made-up';

export const azuread: MadeUp = { ...azureSignIn, providers: ['hashicorp/azuread'] };
