export { Client, escapeIdentifier } from 'pg';
