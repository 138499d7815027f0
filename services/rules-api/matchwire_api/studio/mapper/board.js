// The two trees, and the wires between their pairs. It draws the rows that it is given, and emits
// "pair" (source id, standard id) and "act" (what, standard id).
const ROW_HEIGHT = 42;
const MAX_ROWS = 400;
const GUTTER = 40;
const OTHER = { source: "standard", standard: "source" };
const ICONS = { list: "data_array", group: "data_object", folder: "data_object" };
const KEYS = { " ": "switch", e: "edit", Delete: "delete", a: "accept", i: "ignore" };

export default {
  props: { source: Array, standard: Array, readonly: Boolean },
  emits: ["pair", "act"],
  data: () => ({
    sides: { source: "Source", standard: "Standard" },
    sought: { source: "", standard: "" },
    scrolled: { source: 0, standard: 0 },
    focused: { source: null, standard: null },
    opened: {},
    picked: null,
    hovered: null,
    height: 0,
    ICONS,
  }),
  template: `
    <div class="board" @keydown.esc="picked = null">
      <section v-for="(title, side) in sides" :key="side" :class="['pane', side]" :aria-label="title">
        <div class="line head"><h2>{{ title }}</h2><slot :name="side" /></div>
        <div v-if="!$props[side].length" class="placeholder"><slot name="placeholder" /></div>
        <template v-else>
          <label class="search">
            <span class="icon" aria-hidden="true">search</span>
            <input type="search" v-model="sought[side]" :placeholder="'Search the ' + side" :aria-label="'Search the ' + side" />
          </label>
          <div class="rows" :ref="side" @scroll.passive="scrolled[side] = $event.target.scrollTop">
            <div v-if="shown[side].length" role="tree" :aria-label="title + ' fields'">
              <div v-for="row in shown[side].slice(0, ${MAX_ROWS})" :key="row.id" role="treeitem"
                :data-id="row.id" :data-label="row.label" :aria-label="spoken(row)" :aria-level="row.depth"
                :aria-expanded="parents.has(row.id) ? isOpen(side, row) : undefined"
                :aria-selected="picked?.id === row.id" :tabindex="row.id === current(side) ? 0 : -1"
                :class="['tree-row', row.state, row.shape, { off: row.on === false, lit: lit.has(row.id) }]"
                :style="{ paddingLeft: Math.min(row.depth - 1, 8) * 14 + 4 + 'px' }"
                :draggable="canPair(row)" @dragstart="drag($event, side, row)" @dragend="picked = null"
                @dragover="allowDrop($event, side, row)" @drop.prevent="pick(side, row)"
                @click="pick(side, row)" @keydown.self="press($event, side, row)"
                @focus="focused[side] = hovered = row.id" @mouseenter="hovered = row.id" @mouseleave="hovered = null">
                <span class="icon fold" aria-hidden="true" @click="fold($event, side, row)">{{
                  parents.has(row.id) ? (isOpen(side, row) ? "expand_more" : "chevron_right") : "" }}</span>
                <input v-if="'on' in row" type="checkbox" tabindex="-1" :checked="row.on" :disabled="readonly || row.fixed"
                  :aria-label="'Output ' + row.label" @click.stop.prevent="act('switch', row)" />
                <div class="grow">
                  <div class="line">
                    <span v-if="ICONS[row.shape]" class="icon shape" aria-hidden="true">{{ ICONS[row.shape] }}</span>
                    <span class="name clip" :title="row.name">{{ row.name }}</span>
                    <span v-if="row.needed" :class="['badge', ['paired', 'shared'].includes(row.state) ? '' : 'bad']">mandatory</span>
                  </div>
                  <div class="about clip" :title="row.about + (row.examples ? '\\n' + row.examples : '')">
                    <span v-if="row.examples" class="values">{{ row.examples }} · </span>{{ row.about }}
                  </div>
                </div>
                <div v-if="side === 'standard'" class="tools" @click.stop>
                  <button v-for="[what, title, icon] in tools(row)" :key="what" type="button" tabindex="-1" class="button bare"
                    :title="title" :aria-label="title + ' ' + row.label" @click="act(what, row)">
                    <span class="icon" aria-hidden="true">{{ icon }}</span>
                  </button>
                </div>
                <span v-if="row.partner" class="partner" :title="row.sentence" @click="showPartner($event, side, row)">
                  <span class="icon" aria-hidden="true">{{ row.state === "suggested" ? "auto_awesome" : row.extra ? "tune" : "link" }}</span>
                  <span class="clip">{{ row.partner }}</span>
                </span>
              </div>
            </div>
            <p v-else class="muted more">No field has “{{ sought[side] }}” in its name or values.</p>
            <p v-if="shown[side].length > ${MAX_ROWS}" class="muted more">There are more. Search to find them.</p>
          </div>
        </template>
      </section>
      <svg class="wires" aria-hidden="true" width="${GUTTER}" :height="height">
        <path v-for="wire in wires" :d="wire.d" :class="wire.classes" />
      </svg>
      <div class="prompt" role="status">{{ picked ? "Now pick the partner of “" + picked.name + "” in the " + picked.other + ". Esc cancels." : "" }}</div>
    </div>`,
  computed: {
    byId() {
      return new Map([...this.source, ...this.standard].map((row) => [row.id, row]));
    },
    parents() {
      return new Set([...this.byId.values()].map((row) => row.parent));
    },
    shown() {
      return { source: this.visible("source"), standard: this.visible("standard") };
    },
    lit() {
      const ids = [this.hovered, this.picked?.id];
      const pairs = this.standard.flatMap((row) => row.links.map((link) => [row.id, link]));
      return new Set(pairs.filter((pair) => pair.some((id) => ids.includes(id))).flat());
    },
    wires() {
      const places = new Map(this.shown.source.slice(0, MAX_ROWS).map((row, at) => [row.id, at]));
      const middle = (at, side) => (at + 0.5) * ROW_HEIGHT - this.scrolled[side];
      const inSight = (y) => y > 0 && y < this.height;
      const clamped = (y) => Math.max(0, Math.min(this.height, y));
      return this.shown.standard.flatMap((row, at) =>
        row.links.flatMap((link) => {
          const [from, to] = [middle(places.get(link), "source"), middle(at, "standard")];
          const lit = this.lit.has(row.id) && this.lit.has(link);
          if (!places.has(link) || !(lit || (inSight(from) && inSight(to)))) return [];
          const [a, b] = [clamped(from), clamped(to)];
          return { d: `M0 ${a}C${GUTTER / 2} ${a} ${GUTTER / 2} ${b} ${GUTTER} ${b}`, classes: [row.state, { lit }] };
        }),
      );
    },
  },
  watch: {
    source(rows, before) {
      if (rows.map((row) => row.label).join() === before.map((row) => row.label).join()) return;
      Object.keys(this.opened).forEach((id) => id.startsWith("s") && delete this.opened[id]);
      this.picked = null;
      this.$nextTick(() => (this.scrolled.source = this.$refs.source?.[0]?.scrollTop ?? 0));
    },
  },
  mounted() {
    this.observer = new ResizeObserver(([entry]) => (this.height = entry.contentRect.height));
    this.observer.observe(this.$refs.standard[0]);
  },
  unmounted() {
    this.observer.disconnect();
  },
  methods: {
    visible(side) {
      const words = this.sought[side].toLowerCase().split(/[\s.]+/).filter(Boolean);
      const kept = new Set();
      for (const row of this[side]) {
        const parent = this.byId.get(row.parent);
        const text = `${row.label} ${row.examples ?? ""} ${row.about}`.toLowerCase();
        if (!words.length) {
          if (!parent || (kept.has(parent.id) && this.isOpen(side, parent))) kept.add(row.id);
        } else if (words.every((word) => text.includes(word))) {
          for (let up = row; up; up = this.byId.get(up.parent)) kept.add(up.id);
        }
      }
      return this[side].filter((row) => kept.has(row.id));
    },
    isOpen(side, row) {
      return Boolean(this.sought[side].trim()) || (this.opened[row.id] ?? row.open);
    },
    current(side) {
      return (this.shown[side].find((row) => row.id === this.focused[side]) ?? this.shown[side][0])?.id;
    },
    spoken(row) {
      const state = row.state === "paired" ? `paired with ${row.sentence}` : row.sentence;
      const parts = [row.name, row.needed && "mandatory", row.on === false && "switched off", state];
      return [...parts, row.about, row.examples].filter(Boolean).join(", ");
    },
    tools(row) {
      if (this.readonly) return row.state === "paired" ? [["edit", "Show the rule for", "visibility"]] : [];
      if (row.state === "suggested") return [["accept", "Accept", "check"], ["ignore", "Ignore", "close"]];
      if (row.state === "paired") return [["edit", "Edit the rule for", "edit"], ["delete", "Delete the rule for", "delete"]];
      return row.shape === "field" && row.on ? [["edit", "Give a fixed value to", "push_pin"]] : [];
    },
    canPair(row) {
      return !this.readonly && this.source.length > 0 && row.shape !== "folder";
    },
    fold(event, side, row) {
      if (!this.parents.has(row.id)) return;
      event.stopPropagation();
      this.opened[row.id] = !this.isOpen(side, row);
    },
    pick(side, row) {
      if (!this.canPair(row)) {
        if (this.parents.has(row.id)) this.opened[row.id] = !this.isOpen(side, row);
      } else if (this.picked?.other === side) {
        const ids = { [side]: row.id, [OTHER[side]]: this.picked.id };
        this.picked = null;
        delete this.opened[ids.standard];
        this.$emit("pair", ids.source, ids.standard);
      } else {
        this.picked = this.picked?.id === row.id ? null : { id: row.id, name: row.name, other: OTHER[side] };
      }
    },
    drag(event, side, row) {
      event.dataTransfer.setData("text/plain", row.name);
      this.picked = { id: row.id, name: row.name, other: OTHER[side] };
    },
    allowDrop(event, side, row) {
      if (this.picked?.other !== side || !this.canPair(row)) return;
      event.preventDefault();
      this.hovered = row.id;
    },
    act(what, row) {
      const allowed = what === "switch" ? "on" in row && !row.fixed && !this.readonly : this.tools(row).some(([one]) => one === what);
      if (allowed) this.$emit("act", what, row.id);
    },
    press(event, side, row) {
      const rows = this.shown[side].slice(0, MAX_ROWS);
      const at = rows.indexOf(row);
      const [isParent, isOpen] = [this.parents.has(row.id), this.isOpen(side, row)];
      const moves = {
        ArrowDown: () => this.focus(rows[at + 1]?.id),
        ArrowUp: () => this.focus(rows[at - 1]?.id),
        Home: () => this.focus(rows[0].id),
        End: () => this.focus(rows.at(-1).id),
        ArrowRight: () => (isParent && !isOpen ? (this.opened[row.id] = true) : this.focus(rows[at + 1]?.id)),
        ArrowLeft: () => (isParent && isOpen ? (this.opened[row.id] = false) : this.focus(row.parent)),
        Enter: () => {
          this.pick(side, row);
          if (this.picked) this.focus(this.current(this.picked.other));
        },
      };
      const move = moves[event.key] ?? (side === "standard" && KEYS[event.key] && (() => this.act(KEYS[event.key], row)));
      if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      move();
    },
    focus(id) {
      [...this.$el.querySelectorAll("[data-id]")].find((element) => element.dataset.id === id)?.focus();
    },
    showPartner(event, side, row) {
      const paired = (other) => other.state === "paired" && other.links.includes(row.id);
      const id = side === "standard" ? row.links[0] : this.standard.find(paired)?.id;
      if (this.picked || !id) return;
      event.stopPropagation();
      this.reveal(id, OTHER[side]);
    },
    async reveal(id, side = "standard") {
      this.sought[side] = "";
      for (let up = this.byId.get(id)?.parent; up; up = this.byId.get(up).parent) this.opened[up] = true;
      await this.$nextTick();
      this.focus(id);
    },
  },
};
