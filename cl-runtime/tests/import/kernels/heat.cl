typedef struct {
    float diffusion;
    int cellCount;
} params_t;

__kernel void stepHeat(__global const float* in, __global float* out, params_t params) {
    int i = get_global_id(0);
    if (i >= params.cellCount) return;
    int left = i - 1, right = i + 1;
#ifdef PERIODIC
    left = (left + params.cellCount) % params.cellCount;
    right = right % params.cellCount;
#else
    left = max(left, 0);
    right = min(right, params.cellCount - 1);
#endif
    out[i] = in[i] + TIME_STEP * params.diffusion * (in[left] - 2 * in[i] + in[right]);
}
