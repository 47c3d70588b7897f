uint4 fetch(sampler_t sampler, __read_only image2d_t image) { return read_imageui(image, sampler, (int2)(0, 0)); }

__kernel void convert(image2d_t from, sampler_t sampler, __write_only image2d_t to) {
    write_imagef(to, (int2)(0, 0), convert_float4(fetch(sampler, from)) / 2);
}

#ifdef __IMAGE_SUPPORT__
__kernel void second_layer(image1d_array_t layers, sampler_t sampler, __global int4* out) {
    *out = read_imagei(layers, sampler, (int2)(0, 1));
}
#endif
