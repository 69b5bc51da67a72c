import { nullStringData } from './null-string-data';

export default [nullStringData];
