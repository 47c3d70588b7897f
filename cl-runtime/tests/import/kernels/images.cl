uint4 fetch(sampler_t sampler, __read_only image2d_t image) { return read_imageui(image, sampler, (int2)(0, 0)); }

__kernel void convert(image2d_t from, sampler_t sampler, __write_only image2d_t to) {
    write_imagef(to, (int2)(0, 0), convert_float4(fetch(sampler, from)) / 2);
}
