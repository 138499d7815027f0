// A table of texts as one element. See Grid in displays.py.
const FIRST_ROWS = 200;

export default {
  props: { header: Array, rows: Array, label: String },
  emits: ["pick"],
  data: () => ({ limit: FIRST_ROWS }),
  template: `
    <div class="table dense" tabindex="0" role="group" :aria-label="label"><table>
      <thead><tr><th v-for="name in header">{{ name }}</th></tr></thead>
      <tbody><tr v-for="row in rows.slice(0, limit)"><td v-for="cell in row">
        <a v-if="cell.href" :href="cell.href" class="strong">{{ cell.text }}</a>
        <button v-else-if="cell.pick" type="button" class="pick" @click="$emit('pick', { picked: cell.pick })">{{ cell.text }}</button>
        <span v-else-if="'tone' in cell" :class="['badge', cell.tone]">{{ cell.text }}</span>
        <mark v-else-if="cell.marked">{{ cell.text }}</mark>
        <template v-else>{{ cell.text }}</template>
      </td></tr></tbody>
    </table>
    <button v-if="rows.length > limit" type="button" class="button quiet small" @click="limit *= 5">
      {{ limit.toLocaleString("en") }} of {{ rows.length.toLocaleString("en") }} rows. Show more
    </button></div>`,
};
