/* A plugin whose operators show the tests what the host passed, or break the ABI's rules on purpose. */
#include <opconform.h>
#include <string.h>

static const opc_dtype INT64 = {OPC_INT, 64, 1};

static opc_status give(opc_call* call, size_t index, const int64_t* values, int64_t count) {
    const opc_tensor* y = call->output(call->host, index, INT64, 1, &count);
    if (!y) return OPC_FAILED;
    for (int64_t i = 0; i < count && !call->shapes_only; ++i)
        ((int64_t*)y->data)[i * y->strides[0]] = values[i];
    return OPC_OK;
}

static opc_status address(opc_call* call) {
    const int64_t value = (int64_t)(intptr_t)call->inputs[0].tensors->data;
    return give(call, 0, &value, 1);
}

static opc_status counts(opc_call* call) {
    int64_t values[8];
    for (size_t i = 0; i < call->input_count; ++i) values[i] = (int64_t)call->inputs[i].count;
    return give(call, 0, values, (int64_t)call->input_count);
}

/* Gives the counts of dy, as the gradient of the tensor that the one attribute names. */
static opc_status counts_grad(opc_call* call) {
    int64_t values[8];
    for (size_t i = 0; i < call->dy_count; ++i) values[i] = (int64_t)call->dy[i].count;
    return give(call, (size_t)call->attributes[0].value.integer, values, (int64_t)call->dy_count);
}

/* One output for each of the indices in the attribute. */
static opc_status ask(opc_call* call) {
    const int64_t* indices = call->attributes[0].value.integers;
    for (size_t i = 0; i < call->attributes[0].count; ++i) give(call, (size_t)indices[i], &indices[i], 1);
    return OPC_OK;
}

static opc_status ask_for_size(opc_call* call) {
    return give(call, 0, NULL, call->attributes[0].value.integer);
}

static opc_status write_at(opc_call* call) {
    const int64_t size = 4;
    const opc_tensor* y = call->output(call->host, 0, INT64, 1, &size);
    ((int64_t*)y->data)[call->attributes[0].value.integer] = 7;
    return OPC_OK;
}

static opc_status refuse(opc_call* call) {
    return opc_refuse(call, (opc_status)call->attributes[0].value.integer, "not today");
}

/* Spells out its attribute, or else its option, in the message. */
static opc_status echo(opc_call* call) {
    const opc_attribute* a = call->attributes;
    char* text = call->message;
    if (call->attribute_count == 0)
        strcpy(text, call->option_count ? call->options->value : "left out");
    else if (a->kind == OPC_NONE)
        strcpy(text, "none");
    else if (a->kind == OPC_BOOLEAN)
        sprintf(text, "boolean %d", (int)a->value.integer);
    else if (a->kind == OPC_INTEGER)
        sprintf(text, "integer %lld", (long long)a->value.integer);
    else if (a->kind == OPC_REAL)
        sprintf(text, "real %.17g", a->value.real);
    else if (a->kind == OPC_STRING)
        sprintf(text, "string %s", a->value.string);
    else if (a->kind == OPC_DTYPE)
        sprintf(text, "dtype %d %d", a->value.dtype.code, a->value.dtype.bits);
    else {
        text += sprintf(text, "integers");
        for (size_t i = 0; i < a->count; ++i) text += sprintf(text, " %d", (int)a->value.integers[i]);
    }
    return OPC_FAILED;
}

static opc_status check_options(opc_call* call) {
    const int refused = call->option_count && strcmp(call->options->value, "warp") == 0;
    return refused ? opc_refuse(call, OPC_INVALID, "no warp drive") : OPC_OK;
}

#ifndef HEAD
#define HEAD OPC_PLUGIN_HEAD
#endif

const opc_plugin* opconform_plugin(void) {
    static const opc_operator operators[] = {
        {.name = "address", .forward = address},
        {.name = "counts",
         .attributes = "index",
         .flags = OPC_INFERS,
         .forward = counts,
         .gradient = counts_grad},
        {.name = "ask", .attributes = "indices", .forward = ask},
        {.name = "ask_variadic", .attributes = "indices", .flags = OPC_VARIADIC_OUTPUTS, .forward = ask},
        {.name = "ask_for_size", .attributes = "size", .forward = ask_for_size},
        {.name = "write_at", .attributes = "index", .forward = write_at},
        {.name = "refuse", .attributes = "status", .forward = refuse},
        {.name = "echo", .attributes = "value", .forward = echo},
    };
    static const opc_plugin plugin = {HEAD,         operators, sizeof operators / sizeof *operators,
                                      "fp32 int64", "speed",   check_options};
    return &plugin;
}
