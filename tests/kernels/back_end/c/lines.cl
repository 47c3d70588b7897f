#define scale 2.0f

static float height(Line line, float x) { return line.slope * x + line.offset; }

void double_it(float* value) { *value *= scale; }

float sum_of(__global const float* values, uint count)
{
    float sum = 0;
    for (uint i = 0; i < count; i++) sum += values[i];
    return sum;
}
