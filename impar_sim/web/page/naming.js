// What opponents, rules and places are called, for a player.
const ORDINALS = [
  translatable("1st"), translatable("2nd"), translatable("3rd"),
  translatable("4th"), translatable("5th"), translatable("6th"),
];
const OPTION_NAMES = {
  rack_order: translatable("Order within a colour"),
  off_colour: translatable("A tile of another colour"),
  next_leader: translatable("Who leads next"),
  next_round: translatable("Who opens the next round"),
  ten_names_colour: translatable("The top value names the colour"),
  rounds: translatable("Rounds"),
  colours: translatable("Colours"),
  top_value: translatable("Highest value"),
  tiles_each: translatable("Tiles each"),
  points: translatable("A dispute scores"),
  ties: translatable("Of equal tiles, wins"),
  contest: translatable("Tiles that can win"),
  target: translatable("Ends at a total of (0: none)"),
  taker: translatable("Who takes a dispute"),
  round_scores: translatable("A round scores"),
  winners: translatable("Who wins"),
};
const VALUE_NAMES = {
  shuffled: translatable("shuffled"),
  sorted: translatable("low to high"),
  // Translators: what a tile of another colour does to the current colour.
  changes: translatable("changes it"),
  // Translators: what a tile of another colour does to the current colour.
  keeps: translatable("keeps it"),
  winner: translatable("who took it"),
  left: translatable("next to the left"),
  last_winner: translatable("who took the last"),
  true: translatable("yes"),
  false: translatable("no"),
  auto: translatable("as usual"),
  lowest: translatable("its lowest value"),
  highest: translatable("its highest value"),
  one: translatable("one point"),
  sum: translatable("the sum"),
  // Translators: which of equal tiles takes a dispute.
  last: translatable("the last"),
  // Translators: which of equal tiles takes a dispute.
  first: translatable("the first"),
  // Translators: which tiles can take a dispute.
  all: translatable("all"),
  led_colour: translatable("the colour led"),
  rulebook: translatable("as usual"),
};
// Why a game is practice, by what you had seen.
const PRACTICE_REASONS = {
  tile: translatable("you took a move back"),
  hint: translatable("you had a hint"),
  deal: translatable("you had seen this deal"),
};

const ordinal = (place) => say(ORDINALS[place - 1]);

// An option or a value that has no name here, such as a number or a house rule, shows as it is typed.
const nameIn = (names, typed) => Object.hasOwn(names, typed) ? say(names[typed]) : String(typed);
const optionName = (option) => nameIn(OPTION_NAMES, option);
const valueName = (value) => nameIn(VALUE_NAMES, value);

function rulesInWords(rules) {
  return Object.entries(rules).map(([option, value]) => `${optionName(option)}: ${valueName(value)}`).join("; ");
}

// A strategy that is not one of the levels keeps its own name.
function botName(bot) {
  const level = state ? state.levels.indexOf(bot) : -1;
  return level >= 0 ? say(LEVEL_NAMES[level]) : bot;
}

// As in "2 × Master and Casual".
function opponentsInWords(bots) {
  return allOf([...new Set(bots)].map((bot) => {
    const copies = bots.filter((each) => each === bot).length;
    return copies > 1 ? `${copies} × ${botName(bot)}` : botName(bot);
  }));
}

const seatNames = () => state.called[languageCode()];

function whyPractice(game) {
  const seen = game.seen.length > 0 ? game.seen : ["tile"];  // release 2 stored no reason, as it had only this one
  return allOf(seen.map((what) => say(PRACTICE_REASONS[what])));
}

// All that is unusual about a game, whether it is on the table, on offer or in the form.
function drawnOutline(game) {
  const sentences = [`${say("Against {opponents}", { opponents: opponentsInWords(game.bots) })}.`];
  const rules = rulesInWords(game.rules);
  if (rules) sentences.push(say("Rules that differ here: {rules}.", { rules }));
  const standIn = game.bots.find((bot, place) => bot !== game.asked[place]);
  if (standIn) {
    const replaced = new Set(game.asked.filter((bot, place) => bot !== game.bots[place]));
    const names = { stand_in: botName(standIn), replaced: allOf([...replaced].map(botName)) };
    sentences.push(say("{stand_in} stands in for {replaced}, who cannot play by these rules.", names));
  }
  if (!game.has_model) {
    sentences.push(say("The tutor has not learned these rules, so there are no hints, warnings, drills or review. To teach it, run impar-sim train, and give the file as --model."));
  }
  if (game.practice) {
    sentences.push(say("A practice game, which your record leaves out: {reasons}.", { reasons: whyPractice(game) }));
  }
  return sentences.map((sentence) => element("p", "", sentence));
}
