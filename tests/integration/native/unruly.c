/* Doubles a float32 vector, and misbehaves with memory in the way that the option `fault` names. */
#include <opconform.h>
#include <string.h>

#ifndef FLAGS
#define FLAGS 0
#endif

static int has(const opc_call* call, const char* fault) {
    return call->option_count && strcmp(call->options->value, fault) == 0;
}

static opc_status twice(opc_call* call, const opc_tensor* input) {
    const int64_t n = input->shape[0], step = input->strides[0];
    const opc_tensor* output = call->output(call->host, 0, input->dtype, 1, &n);
    if (!output) return OPC_FAILED;
    if (input->device.type != (FLAGS ? OPC_CUDA : OPC_CPU) || output->device.type != input->device.type)
        return opc_refuse(call, OPC_FAILED, "on the wrong device");
    volatile float *x = input->data, *y = output->data;
    for (int64_t i = 0; i < n - has(call, "skips_the_last"); ++i) y[i * output->strides[0]] = 2 * x[i * step];

    /* Whole vectors of four are loaded, and the lanes beyond the end are dropped. */
    if (has(call, "loads_whole_vectors") && step == 1)
        for (int64_t i = 0; i < (n + 3) / 4 * 4; ++i) (void)x[i];
    if (has(call, "reads_before") && step == 1 && n) (void)x[-1];
    if (has(call, "reads_when_empty") && !n) (void)x[0];
    if (has(call, "rewrites_after_output") && output->strides[0] == 1) y[n] = y[n];
    if (has(call, "writes_after_output")) y[n] = 0;
    if (has(call, "writes_before_output")) y[-1] = 0;
    if (has(call, "writes_after_input") && step == 1) x[n] = 0;
    if (has(call, "writes_in_gaps") && step > 1 && n > 1) x[1] = 0;
    if (has(call, "changes_input") && n) x[0] = 12345;
    if (has(call, "dies_when_misaligned") && (uintptr_t)x % 64) *(volatile int*)(uintptr_t)8 = 0;
    return OPC_OK;
}

static opc_status forward(opc_call* call) { return twice(call, call->inputs[0].tensors); }
static opc_status gradient(opc_call* call) { return twice(call, call->dy[0].tensors); }

static opc_status through_the_input(opc_call* call) {
    const opc_tensor* x = call->inputs[0].tensors;
    for (int64_t i = 0; i < x->shape[0]; ++i) ((float*)x->data)[i * x->strides[0]] *= 2;
    return OPC_OK;
}

const opc_plugin* opconform_plugin(void) {
    static const opc_operator operators[] = {
        {.name = "twice", .flags = FLAGS, .forward = forward, .gradient = gradient},
        {.name = "through_the_input", .flags = FLAGS, .forward = through_the_input},
    };
    static const opc_plugin plugin = {OPC_PLUGIN_HEAD, operators, 2, .dtypes = "float32", .options = "fault"};
    return &plugin;
}
