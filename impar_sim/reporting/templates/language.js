// Messages, numbers and lists in the page's language, as reporting/languages.py has them for Python.
// The page's maker defines TRANSLATIONS: by the code of a language, and then by the English text of a message.
// Write a message as one string in double quotes, so that the maker finds it.
const languageCode = () => document.documentElement.lang.replaceAll("-", "_");
const isEnglish = () => languageCode() === "en";
const locale = () => isEnglish() ? "en-GB" : document.documentElement.lang;

// Marks a message for the catalogues where it is not yet said, as in a table. The language may change meanwhile.
const translatable = (message) => message;

const translationOf = (message) => TRANSLATIONS[languageCode()][message];
const filledIn = (text, blanks) => text.replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
const say = (message, blanks = {}) => filledIn(translationOf(message) ?? message, blanks);

// The form of a message that suits `count`, which also fills the blank of that name.
const sayCount = (singular, plural, count) => {
  const forms = translationOf(singular);
  const blanks = { count: count.toLocaleString(locale()) };
  if (!forms) return filledIn(Math.abs(count) === 1 ? singular : plural, blanks);
  const category = count === 0 ? "0" : new Intl.PluralRules(locale()).select(count);
  return filledIn(forms[category] ?? forms.other, blanks);
};

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const allOf = (items) => new Intl.ListFormat(locale()).format(items);
const anyOf = (items) => new Intl.ListFormat(document.documentElement.lang, { type: "disjunction" }).format(items);
const signed = (number) => number.toLocaleString(locale(), { signDisplay: "exceptZero" });

// A chance as so many in 100: whole, or to one decimal place.
const inWhole = (chance) => Math.round(100 * chance) + 0;  // adding 0 turns -0 into 0
function inHundred(chance, signDisplay = "auto") {
  return (100 * chance).toLocaleString(locale(), { minimumFractionDigits: 1, maximumFractionDigits: 1, signDisplay });
}
