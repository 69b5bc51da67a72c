import { azureSignIn, MADE_UP_ID } from './azure-sign-in';
import type { MadeUp } from './made-up';

export const azurerm: MadeUp = {
  ...azureSignIn,
  providers: ['hashicorp/azurerm'],
  set: { ...azureSignIn.set, skip_provider_registration: true },
  defaults: { features: { value: {} }, subscription_id: { variables: ['ARM_SUBSCRIPTION_ID'], value: MADE_UP_ID } },
  env: { ARM_PROVIDER_ENHANCED_VALIDATION: 'false' },
};
