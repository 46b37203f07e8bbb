// Keeps a half-typed message, with whom and what it is for, over a reload or a visit to another page.

const draftFields = (form) => [...form.querySelectorAll("[id]:is(textarea, select)")];
const draftKey = (field) => storageKey(`draft/${field.id}`);

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.hasAttribute("data-draft")) return;
  for (const field of draftFields(form)) localStorage.setItem(draftKey(field), field.value);
});

document.addEventListener("reset", ({ target: form }) => {
  for (const field of draftFields(form)) localStorage.removeItem(draftKey(field));
});

for (const form of document.querySelectorAll("form[data-draft]")) {
  const fields = draftFields(form);
  if (!fields.some((field) => field.type === "textarea" && localStorage.getItem(draftKey(field)))) continue;
  for (const field of fields) field.value = localStorage.getItem(draftKey(field)) ?? field.value;
  form.closest("details")?.setAttribute("open", "");
}
