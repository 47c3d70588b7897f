size_t first = get_global_id(0) * 200;
if (first + 200 > values_len) return;
float kept[200];
#pragma unroll
for (int i = 0; i < 200; i++) kept[i] = values[first + i];
for (int round = 0; round < (int)kept[0]; round++) {
    #pragma unroll
    for (int i = 1; i < 200; i++) kept[i] = kept[i] * kept[i - 1] + kept[200 - i];
}
#pragma unroll
for (int i = 0; i < 200; i++) values[first + i] = kept[i];
