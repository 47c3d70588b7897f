"""Carries out a recipe (see recipe.rs) with PyOpenCL.

Arguments: a platform's name, a device's name, and the recipe. Without a recipe it only opens the device.
"""

import json
import sys
import time

import pyopencl as cl

platform_name, device_name, *paths = sys.argv[1:]
platforms = [platform for platform in cl.get_platforms() if platform.name.strip() == platform_name]
devices = [device for platform in platforms for device in platform.get_devices()]
devices = [device for device in devices if device.name.strip() == device_name]
if not devices:
    sys.exit("its own OpenCL loader does not list this device; see OCL_ICD_VENDORS")
context = cl.Context(devices[:1])
queue = cl.CommandQueue(context)
if not paths:
    sys.exit()

with open(paths[0], encoding="utf-8") as file:
    recipe = json.load(file)
contents = [bytearray(buffer) for buffer in recipe["buffers"]]

start = time.perf_counter()
programs = [cl.Program(context, source).build("-cl-std=CL1.2") for source in recipe["programs"]]
flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
buffers = [cl.Buffer(context, flags, hostbuf=content) for content in contents]
for launch in recipe["launches"]:
    arguments = [buffers[it["buffer"]] if "buffer" in it else bytes(it["bytes"]) for it in launch["arguments"]]
    kernel = cl.Kernel(programs[launch["program"]], launch["kernel"])
    kernel(queue, launch["global"], launch["local"], *arguments)
result = contents[-1]
cl.enqueue_copy(queue, result, buffers[-1])
seconds = time.perf_counter() - start

checksum = sum(place * byte for place, byte in enumerate(result, 1))
print(json.dumps({"seconds": seconds, "checksum": checksum, "compiles": 0}))
