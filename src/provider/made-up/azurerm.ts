import { azureSignIn, MADE_UP_ID } from './azure-sign-in';
import type { MadeUp } from './made-up';

export const azurerm: MadeUp = {
  ...azureSignIn,
  providers: ['hashicorp/azurerm'],
  set: { ...azureSignIn.set, skip_provider_registration: true },
  defaults: {
    features: { value: {} },
    // The releases before and after these take it from the Azure CLI.
    subscription_id: { variables: ['ARM_SUBSCRIPTION_ID'], value: MADE_UP_ID, requiredIn: '>= 4.0.0, < 4.60.0' },
  },
  env: { ARM_PROVIDER_ENHANCED_VALIDATION: 'false' },
};
