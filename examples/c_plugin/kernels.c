/* leaky_relu and its gradient in C99, for float32 tensors of any rank and layout. */
#include <opconform.h>

static float* element(const opc_tensor* tensor, int64_t index) {
    float* found = tensor->data;
    for (int32_t axis = tensor->ndim; axis-- > 0; index /= tensor->shape[axis])
        found += index % tensor->shape[axis] * tensor->strides[axis];
    return found;
}

/* The table declares one attribute, so whatever arrives is that one. */
static double alpha_of(const opc_call* call) {
    if (call->attribute_count == 0) return 0.01;
    const opc_attribute* alpha = call->attributes;
    return alpha->kind == OPC_INTEGER ? (double)alpha->value.integer : alpha->value.real;
}

/* The output is `source`, times the slope at x. */
static opc_status scale(opc_call* call, const opc_tensor* source) {
    const opc_tensor* x = call->inputs[0].tensors;
    if (x->dtype.code != OPC_FLOAT || x->dtype.bits != 32)
        return opc_refuse(call, OPC_UNSUPPORTED, "float32 only");
    const opc_tensor* y = call->output(call->host, 0, x->dtype, x->ndim, x->shape);
    if (!y) return OPC_FAILED;
    if (call->shapes_only) return OPC_OK;

    const double alpha = alpha_of(call);
    int64_t count = 1;
    for (int32_t axis = 0; axis < x->ndim; ++axis) count *= x->shape[axis];
    for (int64_t i = 0; i < count; ++i)
        *element(y, i) = (float)(*element(source, i) * (*element(x, i) >= 0 ? 1 : alpha));
    return OPC_OK;
}

static opc_status leaky_relu(opc_call* call) { return scale(call, call->inputs[0].tensors); }
static opc_status leaky_relu_grad(opc_call* call) { return scale(call, call->dy[0].tensors); }

const opc_plugin* opconform_plugin(void) {
    static const opc_operator operators[] = {
        {.name = "leaky_relu",
         .attributes = "alpha",
         .flags = OPC_INFERS,
         .forward = leaky_relu,
         .gradient = leaky_relu_grad},
    };
    static const opc_plugin plugin = {OPC_PLUGIN_HEAD, operators, 1, .dtypes = "float32"};
    return &plugin;
}
