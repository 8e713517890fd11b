/** Each reason for a report, with its wording on the form. */
export const REASONS = {
  phishing: 'Phishing or a scam',
  malware: 'Malware',
  spam: 'Spam',
  illegal: 'Illegal content',
  other: 'Something else',
};

export type Reason = keyof typeof REASONS;
export const REASON_NAMES = Object.keys(REASONS) as Reason[];
