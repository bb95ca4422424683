/* The ABI between opconform and a native plugin. C99 and C++17.
 *
 * A plugin is a shared library that defines opconform_plugin(). No exception crosses this boundary, and
 * neither side frees what the other allocated. All that the host passes is valid until the function returns.
 */
#ifndef OPCONFORM_H
#define OPCONFORM_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes when an old plugin would break. Fields added at the end of a sized struct do not change it. */
#define OPC_ABI_VERSION 1

/* ---- Tensors: the layout and numbers are DLPack's, so an opc_tensor is a DLTensor. ---- */

enum { OPC_CPU = 1, OPC_CUDA = 2 };

typedef struct opc_device {
    int32_t type; /* OPC_CUDA for an OPC_ON_CUDA operator, unless `shapes_only`. Else OPC_CPU. */
    int32_t id;   /* Which device of that type; 0 for the CPU. */
} opc_device;

enum { OPC_INT = 0, OPC_UINT = 1, OPC_FLOAT = 2, OPC_BFLOAT = 4, OPC_COMPLEX = 5, OPC_BOOL = 6 };
enum { OPC_FLOAT8_E4M3FN = 10, OPC_FLOAT8_E5M2 = 12 };

typedef struct opc_dtype {
    uint8_t code;   /* OPC_INT to OPC_FLOAT8_E5M2. */
    uint8_t bits;   /* The size of an element, both parts of a complex one. A bool has 8, and holds 0 or 1. */
    uint16_t lanes; /* 1. */
} opc_dtype;

typedef struct opc_tensor {
    void* data;             /* The element whose indices are all 0, aligned for its type and no further.
                               Nothing before the lowest element or after the highest may even be read. */
    opc_device device;      /* Where `data` points. */
    int32_t ndim;           /* May be 0: then there is one element. */
    opc_dtype dtype;        /* In the machine's byte order. */
    const int64_t* shape;   /* `ndim` sizes. If one is 0, `data` must not be read. */
    const int64_t* strides; /* `ndim` steps, in elements. They may be negative; an input's may be 0. */
    uint64_t byte_offset;   /* 0. */
} opc_tensor;

/* ---- Calls ---- */

typedef int32_t opc_status;
enum {
    OPC_OK = 0,
    OPC_UNSUPPORTED = 1, /* The plugin declines a call that may be valid. Neither a pass nor a failure. */
    OPC_INVALID = 2,     /* The operator's definition forbids the call. */
    OPC_FAILED = 3       /* Anything else that went wrong. */
};

/* One positional argument. */
typedef struct opc_argument {
    const opc_tensor* tensors; /* Not to be written, unless the spec sends an output `into` this input. */
    size_t count;              /* 1; 0 for an absent optional one; any number for a variadic one. */
} opc_argument;

enum { OPC_NONE, OPC_BOOLEAN, OPC_INTEGER, OPC_REAL, OPC_STRING, OPC_INTEGERS, OPC_DTYPE };

typedef struct opc_attribute {
    const char* name; /* One that the operator declares. */
    int32_t kind;     /* Says which member of `value` is set. Decline a kind that you do not know. */
    size_t count;     /* The length of `value.integers`. */
    union {
        int64_t integer;         /* OPC_INTEGER, which may stand for a real; OPC_BOOLEAN, as 0 or 1. */
        double real;             /* OPC_REAL. */
        const char* string;      /* OPC_STRING, in UTF-8. */
        const int64_t* integers; /* OPC_INTEGERS: a tuple. */
        opc_dtype dtype;         /* OPC_DTYPE. */
    } value;
} opc_attribute;

/* A setting of the backend, as in `--backend kernels.so:engine=simd`. */
typedef struct opc_option {
    const char* name;  /* One that the plugin declares. */
    const char* value; /* In UTF-8. Numbers are decimal, and booleans "true" or "false". */
} opc_option;

/* Asks the host for an output, once for each, on the calling thread.
 *
 * In a forward call, `index` counts the outputs from 0. In a gradient call it names the input tensor whose
 * gradient this is, by the number of tensors before it in `inputs`; one not asked for has no gradient.
 * Every element must be written, and nothing else. The output may be strided. It overlaps no other tensor,
 * except that in an in-place call, and where the spec says `into`, it is one of the inputs, with the same
 * data and strides. An output that goes `into` an input need not be asked for.
 * NULL means that the host refuses, and knows why: return OPC_FAILED.
 */
typedef const opc_tensor* (*opc_output_function)(void* host, size_t index, opc_dtype dtype, int32_t ndim,
                                                 const int64_t* shape);

#define OPC_MESSAGE_SIZE 512

typedef struct opc_call {
    size_t size;                     /* The host's sizeof(opc_call). Read no field beyond it. */
    const opc_argument* inputs;      /* In the operator's order. */
    size_t input_count;              /* Absent ones are counted, unless the caller left them off the end. */
    const opc_argument* dy;          /* In a gradient call, one for each output; absent for integer ones. */
    size_t dy_count;                 /* 0 in a forward call. */
    const opc_attribute* attributes; /* In any order. One that is left out takes its default. */
    size_t attribute_count;          /* The length of `attributes`. */
    const opc_option* options;       /* They come with each call, so configurations can share a library. */
    size_t option_count;             /* The length of `options`. */
    int32_t shapes_only;             /* If not 0: check the call, ask for the outputs, and compute nothing.
                                        The outputs' `data` is NULL. Inputs that hold sizes may be read. */
    const void* context;             /* The operator's `context`. */
    void* stream;                    /* The cudaStream_t to launch on, which may be NULL. NULL on the CPU. */
    void* host;                      /* The first argument of `output`. */
    opc_output_function output;      /* The only source of outputs. */
    char message[OPC_MESSAGE_SIZE];  /* The plugin writes here why its status is not OPC_OK. */
} opc_call;

typedef opc_status (*opc_function)(opc_call* call);

/* For `return opc_refuse(call, OPC_INVALID, "axis is out of range");` */
static inline opc_status opc_refuse(opc_call* call, opc_status status, const char* message) {
    snprintf(call->message, sizeof call->message, "%s", message);
    return status;
}

/* ---- The table. A list of names is one string, with spaces between them; NULL is an empty list. ---- */

enum {
    OPC_INFERS = 1,           /* Its functions honour `shapes_only`. Without this, it is never set. */
    OPC_VARIADIC_OUTPUTS = 2, /* Its outputs are a list, even when there is one or none. */
    OPC_ON_CUDA = 4           /* Its tensors' `data` is on the current GPU; their shapes and strides are not.
                                 It may return while kernels run: the host waits, and reports their errors.
                                 Only the plugin's own runtime knows of a failed launch: return OPC_FAILED. */
};

typedef struct opc_operator {
    const char* name;       /* As in its spec. */
    const char* attributes; /* The names of those it takes. */
    uint32_t flags;         /* Any of OPC_INFERS, OPC_VARIADIC_OUTPUTS and OPC_ON_CUDA, or 0. */
    opc_function forward;   /* Not NULL. */
    opc_function gradient;  /* NULL if it has none. */
    const void* context;    /* The plugin's own: handed back in each call. */
} opc_operator;

typedef struct opc_plugin {
    uint32_t abi_version;          /* OPC_ABI_VERSION. It is the first field in every version. */
    uint32_t size;                 /* sizeof(opc_plugin). */
    uint32_t operator_size;        /* sizeof(opc_operator). */
    const opc_operator* operators; /* No two have the same name. */
    size_t operator_count;         /* The length of `operators`. */
    const char* dtypes;            /* The names of those to try, as in "float32 int8". NULL: all
                                      but the complex and 8-bit floats. */
    const char* options;           /* The names of those it takes. The host refuses any other. */
    opc_function check_options;    /* Called on loading, with only `options` and `message`. May be NULL. */
} opc_plugin;

/* The first three fields of an opc_plugin. */
#define OPC_PLUGIN_HEAD OPC_ABI_VERSION, sizeof(opc_plugin), sizeof(opc_operator)

#ifdef _WIN32
#define OPC_EXPORT __declspec(dllexport)
#else
#define OPC_EXPORT __attribute__((visibility("default")))
#endif

/* All that a plugin exports. It may be called many times; the table lives as long as the library. */
OPC_EXPORT const opc_plugin* opconform_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
