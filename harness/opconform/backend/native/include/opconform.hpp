// A header-only C++17 layer over opconform.h. A plugin needs no other include.
#pragma once

#include "opconform/elementwise.hpp"
#include "opconform/plugin.hpp"
