// Asking the server. The page draws what it is sent, and holds no rules.
let state = null;  // the latest message on the game, or on the drill that is on show
let requests = Promise.resolve();  // settles when all that is queued has been done
let acting = false;

// With a `body` it is a POST. An error's message is ready to show, and it has a `status` if the server answered.
async function ask(path, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response;
  let answer;
  try {
    response = await fetch(`/api/${path}?language=${languageCode()}`, post);
    answer = await response.json();
  } catch {
    throw new Error(say("The table does not answer. Start impar-sim play again, and the game goes on."));
  }
  if (response.ok) return answer;
  const refusal = new Error(`${capitalised(answer.error)}.`);
  refusal.status = response.status;
  throw refusal;
}

// Whether the server refused because the game or the drill had moved on, as in another tab.
const isStale = (error) => error.status === 409;

// Requests that bring a state go one at a time, so that an old state never replaces a newer one.
function inTurn(work) {
  requests = requests.then(work, work);
  return requests;
}

async function fetchState() {
  try {
    receive(await ask("state"));
  } catch (error) {
    showOffline(error.message);
  }
}

const look = () => inTurn(fetchState);

// Asks for a change to the game, and gives the words of any refusal.
// It names the turn that was on show, so a double click or a stale tab makes one move.
async function act(path, body = {}) {
  if (acting) return null;
  const turn = state?.turn;
  acting = true;
  return inTurn(async () => {
    try {
      const next = await ask(path, { ...body, turn });
      acting = false;
      receive(next);
      return null;
    } catch (error) {
      acting = false;
      await fetchState();
      if (error.status && !isStale(error)) showRefusal(error.message);
      return error.message;
    }
  });
}
