#include "app/commands/commands.h"
#include "solver/opencl/device.h"

#include <stdio.h>

static const char *kind_of(const struct device_info *device)
{
    return device->is_accelerator ? "accelerator" : device->is_cpu ? "CPU" : "GPU";
}

bool command_devices(G_GNUC_UNUSED const struct arguments *arguments, struct error *error)
{
    g_autofree struct device_info *list = NULL;
    int count = 0;
    if (!device_list(&list, &count, error))
        return false;
    int chosen = -1;
    bool ok = device_default(list, count, &chosen, error);
    for (int i = 0; i < count; i++) {
        const struct device_info *device = &list[i];
        g_autofree char *memory = g_format_size_full(device->memory, G_FORMAT_SIZE_IEC_UNITS);
        printf("%c %d  %s%s\n     %s, %d compute units, %s, %s\n     %s, driver %s\n", i == chosen ? '*' : ' ', i,
               device->name, i == chosen ? " (default)" : "", kind_of(device), device->compute_units, memory,
               device->has_double ? "single and double precision" : "single precision only", device->platform,
               device->driver);
        if (device->defect)
            printf("     cannot be used: %s\n", device->defect);
        else if (device->is_accelerator)
            puts("     used only if --device names it");
    }
    return ok;
}
