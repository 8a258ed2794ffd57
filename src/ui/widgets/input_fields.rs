//! The controls for an `Input`, wherever one is asked for.

use icondata_lu::{LuPlus, LuX};
use leptos::prelude::*;

use super::{Icon, IconButton, aria, button};
use crate::agno::input::{Input, InputKind, in_order, is_same};
use crate::browser::ids::uuid;
use crate::json::{JsonBuf, Shape};
use crate::words::t;

/// A list's values, each with a key.
type Items = Vec<(String, JsonBuf)>;

/// How a field is tied to its form.
#[derive(Clone, Copy)]
pub struct Binding {
    pub on_change: Callback<JsonBuf>,
    /// The user has tried to send, so mistakes show.
    pub is_checked: Signal<bool>,
    /// What Enter does in a field of one line.
    pub on_enter: Option<Callback<()>>,
}

/// The members of an object, with no frame around them.
pub fn input_members(members: Vec<Input>, first: JsonBuf, binding: Binding) -> AnyView {
    let object = StoredValue::new(first.clone());
    let names = StoredValue::new(members.iter().map(|member| member.name.clone()).collect::<Vec<_>>());
    let field = |member: Input| {
        let own = member.clone();
        let on_change = Callback::new(move |value| {
            let changed = own.set_in(object.get_value().json(), &value);
            object.set_value(names.with_value(|names| in_order(changed.json(), names)));
            binding.on_change.run(object.get_value());
        });
        let value = first.json().get(&member.name).into();
        input_field(member, value, Binding { on_change, ..binding })
    };
    view! { <div class="input-members">{members.into_iter().map(field).collect_view()}</div> }.into_any()
}

/// The control keeps what is typed, so a value that is changed elsewhere needs a new field.
pub fn input_field(input: Input, first: JsonBuf, binding: Binding) -> AnyView {
    let value = RwSignal::new(first.clone());
    let on_change = Callback::new(move |new: JsonBuf| {
        value.set(new.clone());
        binding.on_change.run(new);
    });
    let checked = input.clone();
    let mistake = Memo::new(move |_| binding.is_checked.get().then(|| checked.check(value.get().json()).err())?);
    let id = uuid();
    let note_id = format!("{id}-note");
    let has_mistake = Signal::derive(move || mistake.get().is_some());
    let inner = Binding { on_change, ..binding };
    let fits = |shape| [shape, Shape::Null].contains(&first.json().shape());
    let (is_group, control) = match input.kind.clone() {
        InputKind::List(item) if fits(Shape::Array) => (true, list(&input.name, *item, &first, inner)),
        InputKind::Object(members) if fits(Shape::Object) => (true, object(&input, members, first, inner)),
        _ => (false, control(&input, &first, &id, has_mistake, inner)),
    };
    let hint = hint(&input);
    let name = input.name;
    let label = match is_group {
        true => view! { <span>{name.clone()}</span> }.into_any(),
        false => view! { <label for=id>{name.clone()}</label> }.into_any(),
    };
    let mistake = move || {
        mistake.get().map(|wanted| {
            view! {
                <p class="mistake" role="alert">
                    {wanted.to_string()}
                </p>
            }
        })
    };
    view! {
        <div class="field" class:holder=is_group role=is_group.then_some("group") aria-label=is_group.then_some(name)>
            <span class="row wrap field-name">{label} <small id=note_id>{hint}</small></span>
            {control}
            {mistake}
        </div>
    }
    .into_any()
}

fn hint(input: &Input) -> String {
    let form = match input.kind {
        InputKind::WholeNumber => t!(inputs.whole_number),
        InputKind::Number => t!(inputs.number),
        InputKind::Json(Shape::Array) => t!(inputs.json_list),
        InputKind::Json(_) => t!(inputs.json_object),
        _ => "",
    };
    let optional = if input.is_required || input.default.is_some() { "" } else { t!(common.optional_hint) };
    let hints: Vec<_> =
        [input.description.as_str(), form, optional].into_iter().filter(|hint| !hint.is_empty()).collect();
    hints.join(" · ")
}

fn control(input: &Input, first: &JsonBuf, id: &str, has_mistake: Signal<bool>, binding: Binding) -> AnyView {
    let own = input.clone();
    let change = move |event: web_sys::Event| binding.on_change.run(own.value_of(&event_target_value(&event)));
    let invalid = aria(move || has_mistake.get());
    let note_id = format!("{id}-note");
    let id = id.to_owned();
    let typed = input.typed(first.json());
    let default = input.default.as_ref().filter(|_| !input.is_nullable).map(|default| default.json().display());
    let choices: Vec<(JsonBuf, String)> = match &input.kind {
        InputKind::Flag => {
            vec![(JsonBuf::of(&true), t!(common.yes).into()), (JsonBuf::of(&false), t!(inputs.no).into())]
        }
        InputKind::Choice(choices) => choices.iter().map(|choice| (choice.clone(), choice.json().display())).collect(),
        InputKind::Date if typed.is_empty() || typed.len() == "2027-01-31".len() => {
            return view! { <input type="date" id=id aria-describedby=note_id aria-invalid=invalid value=typed on:input=change /> }.into_any();
        }
        kind => {
            let takes_lines = matches!(kind, InputKind::Json(_));
            let send_on_enter = move |event: web_sys::KeyboardEvent| {
                let is_enter = event.key() == "Enter" && !event.shift_key() && !event.is_composing();
                if let Some(send) = binding.on_enter.filter(|_| is_enter && !takes_lines) {
                    event.prevent_default();
                    send.run(());
                }
            };
            return view! {
                <textarea
                    id=id
                    class="growing"
                    class:mono=takes_lines
                    rows="1"
                    dir="auto"
                    placeholder=default
                    aria-describedby=note_id
                    aria-invalid=invalid
                    prop:value=typed
                    on:input=change
                    on:keydown=send_on_enter
                ></textarea>
            }
            .into_any();
        }
    };
    let option = |(choice, label): (JsonBuf, String)| {
        let is_chosen = is_same(choice.json(), first.json());
        view! {
            <option value=choice.json().raw().to_owned() selected=is_chosen>
                {label}
            </option>
        }
    };
    let options = choices.into_iter().map(option).collect_view();
    view! {
        <select id=id aria-describedby=note_id aria-invalid=invalid on:change=change>
            <option value="">{t!(inputs.choose)}</option>
            {options}
        </select>
    }
    .into_any()
}

fn object(input: &Input, members: Vec<Input>, first: JsonBuf, binding: Binding) -> AnyView {
    let is_optional = !input.is_required || input.is_nullable;
    let shown = RwSignal::new(Some(first).filter(|first| !is_optional || first.json().present().is_some()));
    let mut required = input.clone();
    required.is_required = true;
    let blank = required.initial();
    let name = input.name.clone();
    let set = move |value: Option<JsonBuf>| {
        binding.on_change.run(value.clone().unwrap_or_default());
        shown.set(value);
    };
    let view = move || match shown.get() {
        Some(value) => {
            let remove = is_optional.then(|| button("quiet", t!(inputs.remove, name), move || set(None)));
            (untrack(|| input_members(members.clone(), value, binding)), remove).into_any()
        }
        None => {
            let blank = blank.clone();
            add_button(t!(inputs.add, name), Box::new(move || set(Some(blank.clone()))))
        }
    };
    view.into_any()
}

fn list(name: &str, item: Input, first: &JsonBuf, binding: Binding) -> AnyView {
    let values = RwSignal::new(first.children().into_iter().map(|(_, value)| (uuid(), value)).collect::<Vec<_>>());
    let change = move |change: &dyn Fn(&mut Items)| {
        values.update(change);
        binding.on_change.run(JsonBuf::array(values.get_untracked().into_iter().map(|(_, value)| value)));
    };
    let name = StoredValue::new(name.to_owned());
    let blank = item.initial();
    // Items are named by their places, so they are drawn again when one goes.
    let keys =
        Memo::new(move |_| values.with(|all| all.iter().map(|(key, _)| key.clone()).enumerate().collect::<Vec<_>>()));
    let row = move |(place, key): (usize, String)| {
        let mut item = item.clone();
        item.name = t!(inputs.item, name = name.get_value(), number = place + 1);
        let remove = t!(inputs.remove, name = item.name);
        let first = values.with_untracked(|all| all.get(place).map(|(_, value)| value.clone())).unwrap_or_default();
        let on_change =
            Callback::new(move |new: JsonBuf| change(&|all| _ = all.get_mut(place).map(|item| item.1 = new.clone())));
        view! {
            <div class="input-item">
                {input_field(item, first, Binding { on_change, ..binding })}
                <IconButton
                    icon=LuX
                    label=remove
                    on_click=move |_| change(&|all| all.retain(|(other, _)| *other != key))
                />
            </div>
        }
    };
    let add = Box::new(move || change(&|all| all.push((uuid(), blank.clone()))));
    view! {
        <For each=move || keys.get() key=Clone::clone children=row />
        {add_button(t!(inputs.add_to, name = name.get_value()), add)}
    }
    .into_any()
}

fn add_button(label: String, add: Box<dyn Fn()>) -> AnyView {
    view! {
        <button type="button" class="quiet add" on:click=move |_| add()>
            <Icon icon=LuPlus />
            {label}
        </button>
    }
    .into_any()
}
