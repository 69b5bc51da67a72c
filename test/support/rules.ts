/** A user's rule, with `fields` in place of the defaults. */
export const madeUpRule = (fields) => ({
  id: 'acme/odd',
  title: 'Odd',
  provider: 'acme/acme',
  versions: [{ introduced: '1.0.0' }],
  effect: 'error',
  message: 'Found.',
  advice: 'None.',
  evidence: { basis: 'source', note: 'Made up.' },
  ...fields,
});
