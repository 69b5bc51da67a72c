import type { Provider } from '../../terraform/provider-address';
import { aws } from './aws';
import { azuread } from './azuread';
import { azurerm } from './azurerm';
import { google } from './google';
import { helm } from './helm';
import { kubernetes } from './kubernetes';
import type { MadeUp } from './made-up';
import { selfContained } from './self-contained';
import { vault } from './vault';

const ALL: readonly MadeUp[] = [aws, google, azurerm, azuread, kubernetes, helm, vault, selfContained];

/** A provider without a file here gets an empty entry, and stays unconfigured. */
export const madeUpFor = ({ source }: Provider): MadeUp =>
  ALL.find(({ providers }) => providers.includes(source)) ?? { providers: [source] };
