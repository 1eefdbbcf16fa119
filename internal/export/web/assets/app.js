// The routes, and the theme.
"use strict";

// A page is a function of the address's query, and of a signal that the reader has left it. Its element may have:
//   takes(query)  whether it can show another query with no new request for its data
//   show(query)   which does so
//   arrive(query) which scrolls to what the query points at
//   leaving()     which brings the address up to date with where the reader is
const pages = new Map([
  ["/", livePage],
  ["/search", searchPage],
  ["/changes", feedPage],
  ["/letters", lettersPage],
  ["/held", heldPage],
  ["/document", documentPage],
  ["/try", tryPage],
]);

let shown = null; // the path and the element of the page
let stay = new AbortController();
let routes = 0;

async function openPage(path, query) {
  stay.abort();
  stay = new AbortController();
  const { signal } = stay;
  shown = null;
  fill(main, waiting());
  let page;
  try {
    await checkSession();
    page = await (pages.get(path) ?? livePage)(query, signal);
  } catch (error) {
    page = error.status === 401 ? signInForm() : failure(error, route);
  }
  if (signal.aborted) return;
  shown = { path, page };
  fill(main, page);
}

async function route() {
  const own = ++routes;
  const { path, query } = here();
  const place = history.state?.place;
  main.ariaBusy = "true";
  for (const link of document.querySelectorAll(".top nav a")) link.ariaCurrent = String(link.hash === `#${path}`);
  if (isSignedIn && shown?.path === path && shown.page.takes?.(query)) await shown.page.show(query);
  else await openPage(path, query);
  if (own !== routes) return;
  document.title = dotted(main.querySelector("h1")?.firstChild.textContent, "regstream");
  if (!isSignedIn) {
    main.querySelector(".sign-in input")?.focus();
  } else if (place) {
    restorePlace(place);
  } else if (!shown.page.arrive?.(here().query)) {
    scrollTo(0, 0);
    if (own > 1 && !main.contains(document.activeElement)) main.focus({ preventScroll: true });
  }
  main.ariaBusy = "false";
}

function useTheme(chosen) {
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.style.colorScheme = chosen ?? "";
  const button = fill(document.getElementById("theme"), isDark ? "Light theme" : "Dark theme");
  button.onclick = () => {
    localStorage.theme = isDark ? "light" : "dark";
    useTheme(localStorage.theme);
  };
}

document.getElementById("skip").onclick = () => main.focus();
addEventListener("popstate", route);
matchMedia("(prefers-color-scheme: dark)").onchange = () => useTheme(localStorage.theme);
useTheme(localStorage.theme);
route();
