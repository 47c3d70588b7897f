// Where the weight is recorded.

void record(Sums *sums, R weight) {
    sums->weight += to_units(weight);
    sums->weight_squared += to_units(weight * weight);
}

void publish_sums(__global Sums *shared, Sums own) {
    add_atomically(&shared->weight, own.weight);
    add_atomically(&shared->weight_squared, own.weight_squared);
}

void publish(__global Tally *shared, const Tally *own) {
    publish_sums(&shared->reflected, own->reflected);
    publish_sums(&shared->absorbed, own->absorbed);
    publish_sums(&shared->transmitted, own->transmitted);
    if (own->abandoned) add_atomically(&shared->abandoned, own->abandoned);
}

#if MAP
// Adds a deposit to its ring of the map, if it has one. `cells` holds one or more whole maps.
void deposit_on_map(__global ulong *cells, ulong cells_len, R cells_per_cm, R2 offset, R depth, R deposit) {
    R ring = FAST(sqrt)(offset.x * offset.x + offset.y * offset.y) * cells_per_cm, row = depth * cells_per_cm;
    if (!(ring < MAP_SIDE && row < MAP_SIDE)) return;
    uint copy = get_group_id(0) % MAP_COPIES;
    uint cell = (copy * MAP_SIDE + (uint)fmax(row, 0)) * MAP_SIDE + (uint)fmax(ring, 0);
    if (cell < cells_len) add_atomically(&cells[cell], to_units(deposit));
}
#endif
