"use strict";
// Draws the searches a page at a time. Shop text only ever goes through textContent.
const PAGE = 10;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const filters = ["text", "check", "segment", "outcome"].map(byId);
const titles = data.products.map((product) => product[0].toLowerCase());
let matches = [];
let fix = null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function card([productIndex, marksIndex], slot) {
  const [title, brand, price, url, image] = data.products[productIndex];
  const marks = data.marks[marksIndex];
  const item = element("li", marks.some(([verdict]) => verdict === "fail") ? "card fail" : "card");
  const name = element(url ? "a" : "span", "title", title);
  if (url) Object.assign(name, { href: url, target: "_blank", rel: "noopener noreferrer" });
  const place = element("span", "", `#${slot + 1} ${title.startsWith(brand) ? "" : brand}`);
  item.append(element("span", "top", place, element("span", "price", price)));
  if (image && byId("images").checked) {
    const picture = Object.assign(new Image(), { alt: "", loading: "lazy", src: image });
    picture.addEventListener("error", () => picture.remove());
    item.append(picture);
  }
  item.append(name, ...marks.map(([verdict, text]) => element("span", `mark ${verdict}`, text)));
  return item;
}

function answerColumn([label, answer]) {
  const badge = element("span", `badge ${answer.outcome}`, answer.outcome);
  const about = element("div", "", element("h4", "", label, badge));
  about.append(...answer.notes.map((note) => element("p", "", note)));
  if (answer.cause) about.append(element("p", "muted", answer.cause));
  return element("div", "answer", about, element("ol", "cards", ...answer.hits.map(card)));
}

function columnsOf(search) {
  const view = byId("view").value;
  if (view === "baseline") return [["Before", search.before], ["After", search.answers[data.subject]]];
  const all = data.engines.map((label, index) => [label, search.answers[index]]);
  return view === "all" ? all : [all[view]];
}

function searchBlock(search) {
  const volume = search.volume === null ? [] : [`${search.volume.toLocaleString("en")} searches`];
  const about = element("span", "muted", [...volume, ...search.segments].join(" · "));
  const columns = columnsOf(search).filter(([, answer]) => answer).map(answerColumn);
  const heading = element("h3", "", `“${search.text}” `, about);
  return element("article", "search", heading, element("div", "answers", ...columns));
}

// Filters apply to the engine on show or, side by side, to the shop's own.
function judgedAnswer(search) {
  return search.answers[byId("view").value] ?? search.answers[data.subject] ?? search.answers.find(Boolean);
}

function isMatch(search, text, check, segment, outcome) {
  const answer = judgedAnswer(search);
  return (
    (byId("view").value !== "baseline" || search.before) &&
    (!fix || search.fixes.includes(fix.place)) &&
    (!check || answer.checks.includes(check)) &&
    (!segment || search.segments.includes(segment)) &&
    (!outcome || answer.outcome === outcome) &&
    (!text || search.text.toLowerCase().includes(text) || answer.hits.some(([at]) => titles[at].includes(text)))
  );
}

function showMore(count = PAGE) {
  const list = byId("list");
  const shown = list.children.length;
  list.append(...matches.slice(shown, shown + count).map(searchBlock));
  byId("more").hidden = list.children.length >= matches.length;
  const leftOut = data.leftOut ? ` ${data.leftOut.toLocaleString("en")} more are only in queries.jsonl.` : "";
  const total = `${matches.length.toLocaleString("en")} ${matches.length === 1 ? "search" : "searches"}`;
  byId("count").textContent = `Showing ${list.children.length} of ${total}${fix ? ` for “${fix.title}”` : ""}.${leftOut}`;
}

function refresh(count = PAGE) {
  const [typed, ...chosen] = filters.map((filter) => filter.value);
  const text = typed.trim().toLowerCase();
  matches = data.searches.filter((search) => isMatch(search, text, ...chosen));
  // Searches that hold the text come before those whose products do.
  const holds = (search) => search.text.toLowerCase().includes(text);
  if (text) matches = [...matches.filter(holds), ...matches.filter((search) => !holds(search))];
  const flipped = (search) => search.before.outcome !== judgedAnswer(search).outcome;
  if (byId("view").value === "baseline") matches.sort((first, second) => flipped(second) - flipped(first));
  byId("clear").hidden = !fix && filters.every((filter) => !filter.value);
  byId("list").replaceChildren();
  showMore(count);
}

function chooseFix(chosen) {
  fix = chosen;
  for (const filter of filters) filter.value = "";
  if (byId("view").value === "baseline") byId("view").selectedIndex = 0;
  refresh();
  byId("searches").scrollIntoView();
  byId("count").focus({ preventScroll: true });
}

function offer(id, values) {
  byId(id).append(...[...new Set(values)].sort().map((value) => new Option(value, value)));
}

const answers = data.searches.flatMap((search) => search.answers.filter(Boolean));
offer("check", answers.flatMap((answer) => answer.checks));
offer("outcome", answers.map((answer) => answer.outcome));
offer("segment", data.searches.flatMap((search) => search.segments));
if (data.engines.length > 1) byId("view").append(new Option("Engines side by side", "all"));
byId("view").append(...data.engines.map((label, index) => new Option(label, index)));
if (data.searches.some((search) => search.before)) byId("view").append(new Option("Before and after", "baseline"));
byId("view").parentElement.style.display = byId("view").length > 1 ? "" : "none";
byId("images").parentElement.style.display = data.products.some((product) => product[4]) ? "" : "none";

for (const control of [...filters, byId("view")]) control.addEventListener("input", () => refresh());
byId("images").addEventListener("input", () => refresh(byId("list").children.length));
byId("more").addEventListener("click", () => showMore());
byId("clear").addEventListener("click", () => chooseFix(null));
for (const button of document.querySelectorAll("[data-fix]")) {
  button.addEventListener("click", () => chooseFix({ place: Number(button.dataset.fix), title: button.dataset.title }));
}
refresh();
