// Patterns for the column names and values that indicate an identifier of people or records.

function createSuffixPattern(words: string, suffix = ''): RegExp {
  return new RegExp(`(?:^| )(?:${words.trim().split(/\s+/).join('|')})${suffix}$`);
}

const PERSON_NOUNS = `patient subject participant respondent customer client user person individual member student pupil
  applicant donor patienten kunden?`;
const ROLE_NOUNS = `${PERSON_NOUNS} employee emp staff cust pat pt u?subj player driver doctor physician owner author tenant guest
  passenger buyer seller borrower manager mgr agent child mother father contact candidate host reviewer visitor`;
const RECORD_NOUNS = `account acct household hh family session device case record visit encounter admission order invoice
  claim policy loan transaction ticket booking card contract sample specimen animal`;
const ID_WORDS = 'id|ids|no|nr|num|number|nbr|code|key|ref|uid|uuid|identifier|hash|nummer';

// These patterns expect a name in lower case, with single spaces between words.
export const CONTACT_NAME = createSuffixPattern(
  `e.?mail (?:tele|cell|mobile)?phone mobile tel telefon fax ssn iban passport mrn address`,
  `(?: ?(?:${ID_WORDS}|address))?(?: \\d)?`,
);
export const PERSON_NAME = createSuffixPattern(
  `(?:first|last|full|given|middle|maiden|nick|screen|family|sur|fore|vor|nach|${ROLE_NOUNS.split(/\s+/).join('|')}).?name login`,
);
export const ENTITY_ID_NAME = createSuffixPattern(`${ROLE_NOUNS} ${RECORD_NOUNS}`, ` ?(?:${ID_WORDS})`);
export const BARE_ID_NAME = /^(?:id|pid|uid|uuid|guid)$/;
export const PERSON_WORD = new RegExp(`^(?:${PERSON_NOUNS.split(/\s+/).join('|')})$`);
export const ROLE_WORD = createSuffixPattern(`${ROLE_NOUNS} ${RECORD_NOUNS}`);
/** The values of these columns recur in new data, so they are features at any cardinality. */
export const CATEGORICAL_FEATURE_NAME = createSuffixPattern(
  `store shop branch product item sku article category cat type class region country state city town county zip
  zipcode postcode postal location site station zone area brand model dept department status source channel campaign
  route key level diagnosis icd`,
  `(?: ?(?:${ID_WORDS}|name))?`,
);

/** Frequent given names in several languages, excluding common words and place names. */
export const GIVEN_NAMES = createSuffixPattern(
  `mrs? ms miss dr aaron adam ahmed aisha alan alex alice ali amanda amy ana andrew ann anna anne anthony antonio barbara
  ben betty bob brian carl carla carlos carol chen chloe chris christopher daniel dave david deborah diana donna dora
  edward elena elizabeth emily emma eric eva eve fatima frank fred george grace hannah hans helen henry hugo ian ivan jack
  james jane jason jean jennifer jessica joe john jose joseph joshua juan julia karen kate kevin laura lena leo li liam
  linda lisa lucas lucy luis margaret maria marie mark mary matthew mei mia michael michelle mike mohamm[ae]d muhammad
  nancy nina noah olga oliver olivia omar patricia paul pedro peter pierre priya rachel raj richard robert rosa ryan
  sam sandra sarah? so(?:f|ph)ia steven susan thomas tom wei william yuki zoe`,
);

/** Matches the result of `splitCamelCase`, which keeps punctuation. */
export const ROW_ID_NAME =
  /(?:^|[^a-z])(?:id|uid|uuid|guid|key|rowid)$|^(?:id[^a-z].*|#|index|idx|row ?names?|unnamed: 0)$/;
