// Signing in and out.
"use strict";

const signOutButton = document.getElementById("sign-out");
let isSignedIn = false;

// checkSession throws an error with the status 401 if the reader must sign in.
async function checkSession() {
  if (isSignedIn) return;
  const session = await api("session");
  isSignedIn = true;
  signOutButton.hidden = !session.needs_token;
}

// askToSignIn shows the form in the page's place. The address stays, so the reader comes back to it.
function askToSignIn() {
  if (!isSignedIn) return;
  isSignedIn = false;
  route();
}

function signInForm() {
  signOutButton.hidden = true;
  const token = el("input", { type: "password", required: true, autocomplete: "current-password" });
  const refusal = el("p.refusal", { role: "alert" });
  const refused = (error) => fill(refusal, error.status === 401 ? "That is not the console's token." : error.message);
  const onsubmit = (event) => {
    event.preventDefault();
    api("session", {}, { method: "POST", body: token.value }).then(route, refused);
  };
  const unread = trials.filter((trial) => trial.isPending).map((trial) => trial.name);
  return el("form.sign-in", { onsubmit },
    el("h1", "Sign in"),
    unread.length > 0 && el("p", `${unread.join(", ")} will be read once you have signed in.`),
    el("label", el("span", "The console's token"), token),
    el("button.button", "Sign in"),
    refusal);
}

signOutButton.onclick = async () => {
  try {
    await api("session", {}, { method: "DELETE" });
    location.reload(); // which also forgets the files that were tried
  } catch (error) {
    main.prepend(alarm(`You are still signed in. ${error.message}`));
  }
};
