// What opponents, rules and places are called, for a player.
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const listed = (words) => new Intl.ListFormat(portuguese() ? "pt" : "en-GB").format(words);
const counted = (key, count) => say(key, count).split("|")[Number(count !== 1)];
const ordinal = (place) => say("places").split(" ")[place - 1];

// An option whose name is also a word of the table has a trailing underscore. A new one shows as it is typed.
const optionName = (name) => (WORDS[`${name}_`] ?? WORDS[name] ?? [name, name])[portuguese()];
const valueName = (value) => WORDS[`=${value}`]?.[portuguese()] ?? String(value);
const rulesInWords = (rules) => Object.entries(rules).map(([name, value]) => `${optionName(name)}: ${valueName(value)}`).join("; ");

// A strategy that is not one of the levels keeps its own name.
const botName = (bot) => LEVEL_NAMES[byId("language").value][state?.levels.indexOf(bot)] ?? bot;

function company(bots) {
  const copies = (bot) => bots.filter((each) => each === bot).length;
  return listed([...new Set(bots)].map((bot) => copies(bot) > 1 ? `${copies(bot)} × ${botName(bot)}` : botName(bot)));
}

// How many places a seat is to your left.
const placeOf = (seat) => (seat - state.seat + state.names.length) % state.names.length;

const seatNames = () => state.called[byId("language").value];

// Release 2 did not say why a game was practice, but it had only one reason.
const whyPractice = ({ seen }) => listed((seen.length ? seen : ["tile"]).map((each) => say(`seen ${each}`)));

// All that is unusual about a game, whether it is on the table, on offer or in the form.
function drawnOutline(game) {
  const replaced = [...new Set(game.asked.filter((bot, at) => bot !== game.bots[at]))];
  const standIn = game.bots.find((bot, at) => bot !== game.asked[at]), rules = rulesInWords(game.rules);
  return [say("against", company(game.bots)), rules && say("changed", rules),
    replaced.length > 0 && say("replaced", botName(standIn), listed(replaced.map(botName))),
    !game.has_model && say("noModel"), game.practice && say("practice", whyPractice(game))].filter(Boolean).map((text) => element("p", "", text));
}
